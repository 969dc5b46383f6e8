from hypothesis import given
from hypothesis import strategies as st

from coatcheck.gateway.egress.client import Event, EventDecoder

STREAM = (
    "\ufeff: ping\r\n\r\nevent: a\r\ndata: 🧾\u2028x\r\ndata:y\r\n\r\ndata: z\r\rdata: [DONE]\n\n"
).encode()


@given(st.sets(st.integers(0, len(STREAM))))
def test_events_are_the_same_however_the_bytes_are_cut(cuts):
    decoder, starts = EventDecoder(), [0, *sorted(cuts)]
    chunks = (STREAM[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))

    events = [event for chunk in chunks for event in decoder.feed(chunk)]

    assert events == [Event("a", "🧾\u2028x\ny"), Event("", "z"), Event("", "[DONE]")]
