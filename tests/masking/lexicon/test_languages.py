import pytest

from coatcheck.masking.lexicon.vocabulary import languages_of, languages_shown_by
from tests.masking.strictly import strictly


@pytest.mark.parametrize(
    "example",
    [
        "Nous avons constaté un problème et nous vous conseillons de patienter",
        "Queremos explicarte los cambios y resolver cualquier problema",
        "Precisamos atualizar o cadastro para continuar o atendimento",
        "Tunakukumbusha kwamba mkutano umebadilishwa",
        "Мы рассмотрели жалобу и обязательно перезвоним",
        "نعتذر عن التأخير ونتمنى قبول الشكوى",
        "हमने आपकी समस्या का समाधान ढूंढ लिया है",
        "tumhari pareshani samajh sakta hoon, thoda intezaar karo",
    ],
)
def test_common_words_and_their_forms_stay_readable(example):
    assert strictly(example) == example


def test_listed_names_do_not_show_a_language():
    assert languages_of(map(languages_shown_by, ["marcos", "marta", "vera", "salas"])) == ()
