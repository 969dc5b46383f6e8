import pytest

from tests.masking.marks import remarked


@pytest.mark.parametrize(
    "example",
    [
        "Write to «mira.holt@example.org».",
        "«ops+alerts@mail.acme.corp», then «b_2@x.io»",
        "<«o'neil@example.ie»>",
        "mailto:«tom@example.com»?subject=hi",
        "«пётр@пример.рф» пишет",
        "请联系«wei@example.cn»谢谢",
        '{"to": "hi\\n«mira@example.org»"}',
        "«mira [at] example [dot] org»",
        "user=«mira%40example.org»&page=2",
        "«mi\u200bra@exam\u200bple.org»",
        "«ｍｉｒａ＠ｅｘａｍｐｌｅ．ｏｒｇ»",
        "Wait...«mira@example.org»",
        "'«mira@example.org»'",
    ],
)
def test_an_email_address_is_masked_whole(example):
    assert remarked(example, "email") == example


@pytest.mark.parametrize(
    "text",
    [
        "npm i react@18.2.0",
        "@app.route",
        "logo@2x.png",
        "git@github.com:org/repo.git",
        "meet @ 5.30pm",
        "a @ b.T",
    ],
)
def test_a_near_miss_is_left_alone(text):
    assert remarked(text, "email") == text
