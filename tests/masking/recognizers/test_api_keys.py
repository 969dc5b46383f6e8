import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "use «sk-" + "proj-Ab3dEf6hIj9kLm2nOp5qRs8t» here",
        "«ghp" + "_" + "a1B2" * 9 + "»",
        "«AKIA" + "IOSFODNN7EXAMPLE»",
        "«xoxb" + "-1234-5678-abcdefGHIJ»",
        "«eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln».",
        "then «q7Zt2LmX9vKp4RwB8nYc3HdF6s» came back",
        "«-----BEGIN RSA PRIVATE KEY-----\nMIIBOgIBAA\nGkxFhD==\n-----END RSA PRIVATE KEY-----» ok",
        "«-----BEGIN PRIVATE KEY-----\nMIIBOgIBAAJBAKj34GkxFhD90vc» and no more",
        "«$2b$12$abcdefghijklmnopqrstuvABCDEFGHIJKLMNOPQRSTUVWXYZ01234»",
    ],
)
def test_a_key_is_masked_whole(example):
    assert remarked(example, "secret") == example


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "123e4567-e89b-12d3-a456-426614174000",
        "AbstractSingletonProxyFactoryBean2",
        "XMLHttpRequestUploadEventTarget",
        "sk-learn-compatible-estimators",
        "hf_hub_download_with_retries",
        "src/main/java/com/Acme/HttpV2Client",
        "call_q7Zt2LmX9vKp4RwB8nYc3HdF",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "secret") == text
