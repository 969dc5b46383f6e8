import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.masking.strictly import strictly, values


@pytest.mark.parametrize(
    "example",
    [
        "The parcel is with «zorbani», behind gate «14».",
        "We met near «Green Table» last night.",
        "The locker is «B7x», and the lock opens with «four nine two one».",
        "It weighs «½» a ton.",
        "We read «uhradili jste» on the note.",
        "«ευχαριστούμε πολύ»",
        "WHERE IS THE NEAREST BRANCH",
    ],
)
def test_what_nothing_explains_is_masked(example):
    assert strictly(example) == example


@pytest.mark.parametrize(
    "text",
    [
        "Your payment was successful, and the money has left your account.",
        "आपके खाते में राशि जमा की गई है",
        "Aapke khate se paise kat gaye hain",
        "تم خصم المبلغ من حسابك بنجاح",
        "Платёж выполнен, деньги списаны с вашей карты",
        "Umepokea pesa kwenye akaunti yako",
        "Votre paiement a été effectué avec succès",
        "Tu pago fue realizado con éxito",
        "O seu pagamento foi efetuado com sucesso",
        "ยอดเงินคงเหลือในบัญชี",
    ],
)
def test_ordinary_words_stay_readable(text):
    assert values(text) == []


def test_one_word_does_not_make_a_language():
    assert strictly("We had lunch with «pago» today") == "We had lunch with «pago» today"


@given(
    st.text(st.sampled_from("0123456789٠١٢٣४५६"), min_size=5, max_size=20),
    st.sampled_from(["", "on ", "Rs ", "x", "top ", "May ", "12:", "(", "in the last ", "#", "-"]),
    st.sampled_from(["", " days?", "%", ".", "th", " May", ":30", "pm", "k", "-05-25"]),
)
def test_no_long_number_is_ever_readable(number, before, after):
    assert any(number in written for _, written in values(f"I saw {before}{number}{after}"))
