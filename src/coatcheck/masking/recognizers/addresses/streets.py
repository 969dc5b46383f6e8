"""The part of an address that gives it away: a street and its number, a box, or a postcode."""

import regex

from coatcheck.masking.lexicon.spelling import word_set

_ENGLISH = (
    "street st str road rd avenue ave boulevard blvd lane ln highway hwy parkway pkwy terrace"
)
# Ordinary words too, so they count only with a capital.
_ENGLISH_WITH_CAPITAL = """
    drive dr court ct place pl way close crescent square sq circle loop alley row walk grove gardens
    mews parade plaza quay trail heights hill park pike broadway marg nagar colony cross layout
"""
_LEADING = """
    rue avenue av ave avda avenida boulevard bd chemin impasse allée quai place route calle carrer
    carrera camino paseo plaza rua travessa praça alameda estrada rodovia viale piazza piazzale corso
    vicolo strada via largo ul ulica aleja jalan jl улица ул проспект пр переулок пер шоссе вул οδός
    λεωφόρος λεωφ شارع
"""
_TRAILING = """
    straße strasse str weg gasse platz allee ring damm straat laan gracht plein kade gata gatan
    vägen väg gränd vej gade vei veien vegen gate katu tie kuja vegur braut stræti utca u út útja tér
    körút krt rkp ulice cesta sokak sok caddesi cad iela tänav tee улица проспект
"""
UNITS = word_set("apt apartment suite ste flat unit floor fl room plot door block sector кв д дом")
STREET_WORDS = word_set(f"{_ENGLISH} {_ENGLISH_WITH_CAPITAL} {_LEADING} {_TRAILING}")


def _any_of(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


NUMBER = r"\d{1,5}(?:\ ?bis|[A-Za-z])?(?:[-/]\d{1,4}[A-Za-z]?){0,2}(?![\w%]|[.,:]\d)"
_WORD = r"(?:\p{L}[\p{L}\p{M}'-]{0,30}+|\d{1,3}(?:st|nd|rd|th))"
_CAPITALISED = r"(?:\p{Lu}[\p{L}\p{M}'-]{0,30}+|\d{1,3}(?:st|nd|rd|th))"
_PARTICLE = r"(?:de|del|della|dei|di|da|do|dos|das|du|des|la|las|le|los|van|der|am|an)"
NAME = rf"{_CAPITALISED}(?:\.?\ (?:{_PARTICLE}\ ){{0,2}}(?:[dl]')?{_CAPITALISED}){{0,3}}"
_COMPOUND_ENDINGS = _any_of(
    " ".join(
        w for w in _TRAILING.split() if w not in ("u", "út", "ring", "gate", "tee", "cad", "sok")
    )
)
POSTCODE = (
    r"(?:[A-Z]{1,2}\d[A-Z\d]?\ \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z]\ \d[A-Z]\d"
    r"|\d{5}-\d{3,4}|\d{4}-\d{3}|\d\d-\d{3}|\d{3}\ \d{2,3}|\d{4,6})(?![\w%]|[.,:/-]\d)"
)

# `name`, where there is one, must not be made of grammar words ("2 days on the road").
STREET = regex.compile(
    rf"""
    (?<![\w$€£₹'])(?<!\d[.,:]) (?:
        {NUMBER},?\ (?: (?P<name>(?:{_WORD}\.?\ ){{1,4}}?) (?i:{_any_of(_ENGLISH)})
                      | (?P<name>(?:{_CAPITALISED}\.?\ ){{0,4}}?) (?=\p{{Lu}})(?<!\d\ (?!Broadway))
                        (?i:{_any_of(_ENGLISH_WITH_CAPITAL)}) ) \b(?!')
      | {NUMBER},?\ (?i:{_any_of(_LEADING)})\.?\ (?:{_PARTICLE}\ |[dl]'){{0,2}}
        (?:(?<=(?i:rue|avenue|boulevard|chemin)\ .{{0,8}}){_WORD} | (?<!via\ ){NAME})
      | (?!via\ |place\ |route\ )(?i:{_any_of(_LEADING)})(?:\.\ ?|\ )(?:{_PARTICLE}\ |[dl]'){{0,2}}
        (?:{NAME}|\p{{Arabic}}{{2,20}}(?:\ \p{{Arabic}}{{2,20}})?) ,?\ (?:(?:n[º°o]|д)\.?\ ?)? {NUMBER}
      | (?P<compound>\p{{L}}[\p{{L}}-]{{2,40}}+) (?<=\w\w(?i:{_COMPOUND_ENDINGS})) \.?\ {NUMBER}
      | (?P<name>{NAME}) \ (?i:{_any_of(_TRAILING)}) \.?\ (?:No:?\ ?)?{NUMBER}
      | (?i:p\.?\ ?o\.?\ ?box|post\ office\ box|postfach|postbus|apartado|caixa\ postal)\ {NUMBER}
      | (?i:(?:psc|unit)\ \d{{1,4}},?\ box\ \d{{1,4}})
      | (?i:(?:us(?:s|n[sv]|cgc)\ \w{{1,20}}\s)?[adf]po,?\ a[aep]\ \d{{5}})  # military mail
      | (?i:apt|apartment|suite|flat\ no|plot\ no|house\ no|h\.?\ ?no|door\ no)\.?\ ?\#?{NUMBER}
      | Flat\ {NUMBER}(?=,)
      | {NAME},\ [A-Z]{{2}}\ \d{{5}}(?:-\d{{4}})?\b  # a town, a state and a ZIP code
      | (?P<name>{NAME})\ {NUMBER}(?=(?:,\ |\n)\d{{4,5}}\ \p{{Lu}}\p{{Ll}})  # before a postcode and a town
      | (?=[A-Z]){POSTCODE}
      | \p{{Han}}{{2,12}}(?<=[路街道巷町区市]\p{{Han}}{{0,4}})\d{{1,4}}(?:号|號|丁目|番地|-\d)[\d号室楼栋番-]{{0,12}}
    )
    """,
    regex.VERBOSE,
)
