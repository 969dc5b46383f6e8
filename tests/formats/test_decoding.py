import pytest
from hypothesis import given
from hypothesis import strategies as st

from coatcheck.errors import InvalidInput
from coatcheck.formats.decoding import decode_text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            ("₹500 paid to Zoë 😀", encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        ("£12.50 spent at the shop", "cp1252"),
        ("12,50 € für Bäckerei Groß", "cp1252"),
        ("Transação de R$ 5 não concluída", "cp1252"),
        ("Płatność kartą 12,50 zł, dostępne środki", "cp1250"),
        ("Płatność kartą 12,50 zł, dostępne środki", "iso8859-2"),
        ("Mokėjimas kortele, sąskaitos likutis, pardavėjas Žalgiris", "cp1257"),
        ("Maksājums ar karti, konta atlikums, saņēmējs Bērziņš", "cp1257"),
        ("2025-01-01,CAFÉ NERO,£4.50\n2025-01-02,ALDI,£14.50", "cp1252"),
        ("01.02.2025;REWE;-12,50 €", "cp1252"),
        ("Kartınızdan 12 TL harcama yapılmıştır", "cp1254"),
        ("Zahlung für Bäckerei Müller", "mac_roman"),
        ("Покупка 500 руб. в магазине, доступно на карте 900 руб.", "cp1251"),
        ("カードのご利用がありました。金額は500円です。", "cp932"),
        ("您的账户于今日支出人民币500元，余额900元。", "gb18030"),
    ],
)
def test_the_encoding_is_found(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_legacy_byte_far_into_the_file_is_found():
    assert decode_text(b"plain\n" * 50_000 + b"\xa35 paid").endswith("£5 paid")


def test_a_stray_byte_does_not_spoil_the_utf8_around_it():
    assert decode_text("₹5 ₹6 ".encode() + b"\xa37") == "₹5 ₹6 £7"


def test_an_emoji_as_java_writes_it_is_read():
    assert decode_text("hi \ud83d\ude00".encode("utf-8", "surrogatepass")) == "hi 😀"


def test_every_line_end_becomes_a_newline_even_across_chunks():
    assert decode_text(b"a\r\n" * 70_000 + b"b\rc") == "a\n" * 70_000 + "b\nc"


def test_binary_data_is_refused():
    with pytest.raises(InvalidInput, match="binary"):
        decode_text(bytes(range(256)))


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
def test_utf8_comes_back_unchanged(text):
    assert decode_text(f"x{text}".encode()) == f"x{text}"
