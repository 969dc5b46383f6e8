"""The words and small patterns that addresses are made of."""

from coatcheck.masking.lexicon.spelling import word_set

# The word for a street follows its name in English: 12 Mill Road.
ENGLISH_TYPES = word_set(
    "street st str road rd avenue ave boulevard blvd lane ln highway hwy parkway pkwy terrace marg"
)
# These are ordinary words too, so they count only with a capital.
DOUBTFUL_ENGLISH_TYPES = word_set(
    """
    drive dr court ct place pl way close crescent square sq circle loop alley row walk grove gardens
    mews parade plaza quay trail heights hill park pike broadway nagar colony cross layout
    """
)
# Calle Mayor 12, or 12 rue Pasteur.
LEADING_TYPES = word_set(
    """
    rue avenue av ave avda avenida boulevard bd chemin impasse allée quai place route calle carrer
    carrera camino paseo plaza rua travessa praça alameda estrada rodovia viale piazza piazzale
    corso vicolo strada via largo ul ulica aleja jalan jl улица ул проспект пр переулок пер шоссе
    вул οδός λεωφόρος λεωφ شارع
    """
)
# Lindenstraße 12, or Berliner Straße 12.
JOINED_TYPES = word_set(
    """
    straße str weg gasse platz allee damm straat laan baan gracht plein kade gata gatan vägen väg
    gränd vej gade vei veien vegen katu tie kuja vegur braut stræti
    """
)
TRAILING_TYPES = JOINED_TYPES | word_set(
    "ring utca u út útja tér körút krt rkp ulice cesta sokak sok caddesi cad iela tänav tee улица"
)
UNITS = word_set("apt apartment suite ste flat unit floor fl room plot door block sector кв д дом")
ADDRESS_WORDS = ENGLISH_TYPES | DOUBTFUL_ENGLISH_TYPES | LEADING_TYPES | TRAILING_TYPES | UNITS

_ORDINAL = r"\d{1,3}(?:st|nd|rd|th)\b"
_PARTICLE = r"(?:de|del|della|dei|di|da|do|dos|das|du|des|la|las|le|los|van|der|am|an)"
_CAPITALISED = rf"(?:[\p{{Lu}}\p{{Arabic}}][\p{{L}}\p{{M}}'-]{{0,30}}|{_ORDINAL})"

EDGE = r"(?<![\w$€£₹'])(?<!\d[.,:/-])(?<!\b[Aa]\ (?=\d))"
NUMBER = r"\d{1,5}(?:\ ?bis|[A-Za-z])?(?:[-/]\d{1,4}[A-Za-z]?){0,2}(?![\w%]|[.,:]\d)"
WORD = rf"(?:\p{{L}}[\p{{L}}\p{{M}}'-]{{0,30}}|{_ORDINAL})"
PARTICLES = rf"(?:{_PARTICLE}\ ){{0,2}}(?:[dl]')?"
NAME = rf"{_CAPITALISED}(?:(?:(?<=\b\w\w?)\.)?\ {PARTICLES}{_CAPITALISED}){{0,3}}"
# Those of Britain and Canada look like nothing else.
LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]?\ \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z]\ \d[A-Z]\d"
POSTCODE = (
    rf"(?:{LETTERED_POSTCODE}|\d{{5}}-\d{{3,4}}|\d{{4}}-\d{{3}}|\d\d-\d{{3}}|\d{{3}}\ \d{{2,3}}"
    r"|\d{4,6})(?![\w%]|[.,:/-]\d)"
)
# Between the parts of an address, which may be set on several lines of a quoted email.
SEPARATOR = r"(?:[ ,]|(?:\r?\n|\\n)[>* ]{0,8}|(?<=\b\w{1,4}|\d)\.(?=[ ,\n])|(?<=\ )[-–](?=\ ))"
