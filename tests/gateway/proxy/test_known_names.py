"""A party that one request names is known in the next, without its cue."""

PAID = "Rs.450.00 debited from A/c XX1234 on 12-03-25 to {}. UPI Ref 547299005932"


def test_the_beginning_of_a_known_name_is_learnt_as_a_name_of_its_own(tool):
    def sent(text):
        tool.chat(text)
        return tool.got["messages"][-1]["content"]

    for _ in range(2):
        sent(PAID.format("Blue Kettle Garden"))
    assert sent("we like blue kettle a lot") == "we like blue kettle a lot"
    sent(PAID.format("Blue Kettle"))
    assert sent("we like blue kettle too").startswith("we like #receiver_")
