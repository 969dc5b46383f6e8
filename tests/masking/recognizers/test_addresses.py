import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "Send it to «221B Baker Street, London NW1 6XE». Thanks!",
        "«1600 Maple Ave, Apt 4, Little Rock, AR 72201» is mine",
        "i live at «12 oak street, little rock, ar 72201» now",
        "«48 Heron Close\nLeeds\nLS6 2AB»\nPhone: none",
        "«350 5th Avenue», I think",
        "«Flat 4B, Green Acres Apartments, MG Road, Pune 411001»",
        "«Lindenstraße 12, 10969 Berlin»",
        "«Berliner Straße 7a»",
        "au «12 rue de la Paix, 75002 Paris»",
        "«Calle Mayor 14, 28013 Madrid»",
        "«Rua das Flores, 120»",
        "«ул. Ленина, д. 5, кв. 12»",
        "«Kaevu 9, 50304 Tartu»",
        "«P.O. Box 1142»",
        '{"address": "«7 Fernside»"}',
        "«Springfield, IL 62704»",
        "«北京市朝阳区建国路88号»",
        "At «9 Mill Lane». Bring 2000 chairs.",
    ],
)
def test_an_address_is_masked_whole(example):
    assert remarked(example, "address") == example


@pytest.mark.parametrize(
    "text",
    [
        "2 days on the road",
        "a 4 lane highway",
        "Wall Street fell 300 points",
        "the 3 best ways to drive",
        "the test suite 3 fails",
        "sent via Slack 2 days ago",
        "Route 53 and a USB Drive",
        "IP address: 4 bytes",
        "Chapter 4, 2019 Edition",
        "a 500 GB Hard Drive",
        "won 1st Place",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "address") == text
