import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "from «203.0.113.7».",
        "«10.2.0.14»:8080",
        "«192.168.1.0»/24",
        "«2001:db8::8a2e:370:7334»",
        "[«fe80::1ff:fe23:4567:890a»]:22",
        "«2001:0db8:0000:0000:0000:ff00:0042:8329»",
        "ether «3c:22:fb:01:9a:7e»",
    ],
)
def test_an_address_is_masked_whole(example):
    assert remarked(example, "ip") == example


@pytest.mark.parametrize(
    "text",
    [
        "127.0.0.1 and 0.0.0.0 and ::1",
        "255.255.255.0",
        "version 1.2.3.4",
        "lib==4.10.0.84",
        "1.2.3.4.5",
        "300.1.2.3",
        "std::vector, a[1::2], 10:45:12",
        "Face::add",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "ip") == text
