import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from presidio_anonymizer import AnonymizerEngine
from presidio_anonymizer.entities import OperatorConfig, RecognizerResult
from sqlalchemy import delete

from coatcheck.errors import Blocked
from coatcheck.gateway.text import mask_text, unmask_text
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.masker import PlaceholderOperator
from coatcheck.masking.restoring.reply import ReplyRestorer
from coatcheck.masking.values import PLACEHOLDER
from coatcheck.masking.vault import Vault
from coatcheck.storage.schema import vault

FRAGMENTS = [
    *("#amount_1", "#amount_12", "#amount_", "#amount_007", "#phone_9876543210", "#literal_1"),
    *("#Amount_1", "amount_1", "＃amount_1", "#", "_", "1", "٣", "2.5k", "Rs. 500", "USD 500"),
    *("paid to Ilse Varga", "a/c XX4417", "ilse@example.org", "https://example.org/#id_1"),
    *(" ", "\n", "\r\n", "\u200b", "🧾", "\ud83d", "\x00", "`", "{{", "[redacted]", "12/03/2025"),
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=10).map("".join)


@pytest.fixture
def mask(services, caller):
    return lambda text, who=caller: mask_text(services.scanner(), who, text, Profile.STRICT).text


@pytest.fixture
def unmask(services, caller):
    return lambda text, who=caller: unmask_text(services.scanner(), who, text)


@pytest.mark.parametrize("profile", Profile)
@settings(max_examples=300)
@given(text=texts)
def test_unmasking_undoes_masking(services, caller, profile, text):
    masked = mask_text(services.scanner(), caller, text, profile)

    assert unmask_text(services.scanner(), caller, masked.text).text == text
    spliced = text
    for span in reversed(masked.spans):
        spliced = spliced[: span.start] + span.placeholder + spliced[span.end :]
    assert spliced == masked.text


@settings(max_examples=300)
@given(text=texts, cuts=st.lists(st.integers(0, 120), max_size=8))
def test_an_echoed_stream_is_restored_however_it_is_cut(services, caller, text, cuts):
    masked = mask_text(services.scanner(), caller, text, Profile.STRICT).text
    with services.store.reading() as tx:
        values = Vault(tx, caller.scope).values_of(m[0] for m in PLACEHOLDER.finditer(masked))

    def restore(pieces):
        restorer = ReplyRestorer(values, [masked], services.scanner().policy)
        return "".join(map(restorer.feed, pieces)) + restorer.flush(), restorer.warnings

    whole, warnings = restore([masked])
    bounds = itertools.pairwise([0, *sorted(cuts), None])
    assert restore(masked[start:end] for start, end in bounds) == (whole, warnings)
    assert whole == text or any("in a link" in warning for warning in warnings)


def test_the_specs_message_gets_the_specs_placeholders(mask):
    text = "Payment of Rs. 1,250.50 to Ravi Kumar for dinner was successful. Ref ID: 8839201."
    assert mask(text) == (
        "Payment of Rs. #amount_1 to #receiver_1 for dinner was successful. Ref ID: #refid_1."
    )


def test_a_value_keeps_its_placeholder_in_any_role_and_after_a_restart(mask, open_services):
    assert mask("Paid Rs 500 to Ilse Varga") == "Paid Rs #amount_1 to #receiver_1"

    reopened = open_services()
    again = mask_text(
        reopened.scanner(),
        reopened.caller("me", "test"),
        "Received Rs 500 from Ilse Varga",
        Profile.STRICT,
    )
    assert again.text == "Received Rs #amount_1 from #receiver_1"


def test_equal_digits_in_two_currencies_are_two_values(mask):
    assert mask("Rs. 500, USD 500, Rs. 500") == "Rs. #amount_1, USD #amount_2, Rs. #amount_1"


def test_a_typed_placeholder_is_reserved_or_escaped(mask, unmask):
    assert mask("tag #amount_1, paid USD 18") == "tag #amount_1, paid USD #amount_2"
    assert mask("tag #amount_1 and #amount_2") == "tag #amount_1 and #literal_1"
    assert mask("call #phone_9876543210") == "call #literal_2"
    assert unmask("#amount_1 #amount_2 #literal_1").text == "#amount_1 18 #amount_2"


def test_a_number_is_not_given_out_again_after_its_value_is_erased(services, mask, unmask):
    mask("Rs 500")
    with services.store.writing() as tx:
        tx.db.execute(delete(vault))

    assert mask("Rs 900 #amount_1") == "Rs #amount_2 #literal_1"
    assert unmask("#amount_1").text == "#amount_1"


def test_owners_and_sessions_are_strangers(services, mask, unmask):
    other, session = services.caller("oren", "test"), services.caller("me", "test", "chat")
    mask("Rs 500")

    assert unmask("#amount_1", other).text == unmask("#amount_1", session).text == "#amount_1"
    assert "#amount_1" in unmask("#amount_1", other).warnings[0]
    assert mask("Rs 77", other) == mask("Rs 88", session) == "Rs #amount_1"
    assert unmask("#amount_1").text == "500"


def test_writers_that_race_agree_on_one_placeholder_for_each_value(open_services):
    processes = [open_services(), open_services()]

    def mask_all(worker):
        services = processes[worker % 2]
        caller, amounts = services.caller("me", "test"), range(20)[:: 1 if worker < 3 else -1]
        return {
            n: mask_text(services.scanner(), caller, f"Rs {100 + n}", Profile.STRICT).text
            for n in amounts
        }

    with ThreadPoolExecutor(6) as pool:
        first, *others = pool.map(mask_all, range(6))
    assert others == [first] * 5
    assert len(set(first.values())) == 20


def test_presidios_engine_gives_the_same_text_with_the_operator(services, caller):
    text = "Ilse Varga, ilse@example.org, +44 7700 900412, ref 88392017"
    masked = mask_text(services.scanner(), caller, text, Profile.STRICT)
    engine = AnonymizerEngine()
    engine.add_anonymizer(PlaceholderOperator)
    results = [RecognizerResult(span.kind, span.start, span.end, 1.0) for span in masked.spans]

    with services.store.reading() as tx:
        operator = OperatorConfig("placeholder", {"vault": Vault(tx, caller.scope)})
        assert engine.anonymize(text, results, {"DEFAULT": operator}).text == masked.text
    assert len(masked.spans) == 4


def test_policy_keeps_redacts_or_blocks(open_services, tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("actions: {amount: keep, email: redact, phone: block}")
    services = open_services(policy=policy)
    caller = services.caller("me", "test")

    assert (
        mask_text(services.scanner(), caller, "Rs 5, i@example.org", Profile.STRICT).text
        == "Rs 5, [redacted]"
    )
    with pytest.raises(Blocked, match="kind 'phone'") as raised:
        mask_text(services.scanner(), caller, "Ring +44 7700 900412", Profile.STRICT)
    assert "7700" not in str(raised.value)
