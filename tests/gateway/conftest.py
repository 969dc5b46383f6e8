import pytest

from tests.support.inbox import PAYMENTS, QUESTION


@pytest.fixture
def asked(gateway, provider):
    """An app's client, after two messages and a conversation of two turns."""
    app = gateway.client()
    app.post("/v1/sms", json={"messages": PAYMENTS})
    provider.reply = "You paid #receiver_1 and #receiver_2."
    for question in (QUESTION, "And in all?"):
        assert app.post("/v1/ask", json={"question": question, "conversation_id": "c"}).is_success
    return app
