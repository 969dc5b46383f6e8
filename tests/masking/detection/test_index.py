"""A pattern that is tried only in some places must find all that it finds when tried everywhere."""

import random
import re
import string
import sys
import unicodedata

import pytest

from coatcheck.masking.detection import index
from coatcheck.masking.detection.index import CUES, SHAPES, Index, lowered, openings_of, outline
from coatcheck.masking.detection.normalise import Runs, normalise
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.money import figures
from coatcheck.masking.recognizers import codes, contacts, links
from tests.masking.marks import BALANCED, default_detector

ATOMS = [
    *"aAbiı1:é. ",
    *("о", "Σ", r"\d", r"\w", r"\s", "[a-c]", "[^a]", "[1:]", "[A-z]", r"[\d.]", r"\b", "$"),
]
GROUPS = ["(?:", "(?:", "(", "(?i:", "(?>", "(?=", "(?!"]
REPEATS = ["", "", "", "", "?", "*", "+", "??", "++", "{2}", "{0,3}", "{9,}"]
PIECES = [
    *("0", "7", "12", "03", "2025", "415", "555", "0134", "4111", "9845012345", "+44", "(020)"),
    *("fe80", "::", "aB", "DE89", "XX", "ABCPE", "F", "pm", "h", "x", " ext ", "ı", "İ", "\ud83d"),
    *("bit.ly/", "a.COM?", "www.", "https://", "<fee>", "amount", "=>", "Decimal(", "card", "ssn"),
    *("PASSWORD", "api_key", "Bearer ", "[at]", "call", "Ref", "born", "sk-", "aZ3kQ9xW2mB7", "๓"),
    *("Rs", "A/c ", "** ", "XXXX ", "x- ", "•• ", "GB** NWBK ", "*"),
    *" .:-" * 5,
    *"\n,/=_@'\"()<>$é",
]


def some_pattern(chance, depth=0):
    parts = []
    for _ in range(chance.randint(1, 4)):
        part = chance.choice(ATOMS)
        if depth < 2 and chance.random() < 0.25:
            branches = [some_pattern(chance, depth + 1) for _ in range(chance.randint(1, 2))]
            part = f"{chance.choice(GROUPS)}{'|'.join(branches)})"
        parts.append(part + chance.choice(REPEATS if len(part) < 12 else ["", "?"]))
    return "".join(parts)


def some_texts(count):
    chance = random.Random(1)
    for _ in range(count):
        yield normalise("".join(chance.choices(PIECES, k=chance.randint(1, 40)))).text


@pytest.mark.parametrize("fold", [lowered, outline])
def test_every_match_of_any_pattern_begins_with_one_of_its_openings(fold):
    chance, checked = random.Random(1), 0
    for _ in range(300):
        source = chance.choice(["", "(?i)"]) + some_pattern(chance)
        source += chance.choice(["", "", r"\1a"])
        try:
            pattern = re.compile(source)
            openings = tuple(openings_of(pattern, fold))
        except (re.error, ValueError):
            continue
        for _ in range(30):
            text = "".join(chance.choices("aaAbBiIıİ117:éÉ.  оОᲂΣσς_", k=14))
            for match in pattern.finditer(text):
                assert fold(text).startswith(openings, match.start()), (source, text)
                checked += 1
    assert checked > 1000


def test_openings_go_through_choices_and_stop_at_what_is_too_wide():
    pattern = re.compile(r"(?<!x)c[eé]dula|d\.?ob\w+|Passport number")
    assert openings_of(pattern, lowered) == {"cedula", "cédula", "dob", "d.ob", "passport"}


def test_normalised_text_has_no_digit_or_letter_case_that_openings_overlook():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    unusual = (c for c in everything if c.isdecimal() or unicodedata.decomposition(c))
    plain = normalise("".join(unusual)).text
    assert set(re.findall(r"(?i)[\da-z]", plain)) <= {*string.ascii_letters, *string.digits, *"İı"}


def test_a_pattern_that_may_begin_with_anything_is_refused():
    with pytest.raises(ValueError, match="may begin with anything"):
        openings_of(re.compile(r"\w*card"), lowered)


def test_the_recognisers_patterns_find_what_they_would_without_the_index():
    patterns = [*CUES.patterns, *SHAPES.patterns]
    for text in some_texts(500):
        scan = Scan(text, BALANCED)
        for pattern in patterns:
            expected = [match.span() for match in pattern.regex.finditer(text)]
            assert [match.span() for match in scan.matches(pattern)] == expected, text


def test_a_start_is_found_once_on_the_border_between_two_parts(monkeypatch):
    monkeypatch.setattr(index, "_PART", 16)
    cues = Index(lowered)
    cues.compile("password")
    for position in range(40):
        assert list(cues.starts_in(" " * position + "password" + " " * 9)[0]) == [position]


def test_recognisers_find_the_same_when_they_look_everywhere(monkeypatch):
    texts = list(some_texts(700))
    found = [default_detector().detect(text, BALANCED) for text in texts]
    bare_links = [list(links._bare_links(Scan(text, BALANCED))) for text in texts]

    monkeypatch.setattr(contacts._RUNS, "spans_in", lambda text: [(0, len(text))])
    monkeypatch.setattr(figures, "_starts", lambda free: range(len(free)))
    monkeypatch.setattr(
        codes, "_stretches", lambda free: map(re.Match.span, codes._STRETCH.finditer(free))
    )
    for text, findings, matches in zip(texts, found, bare_links, strict=True):
        assert default_detector().detect(text, BALANCED) == findings, text
        assert [match[0] for match in matches] == links._BARE_LINK.findall(text), text


def test_runs_are_those_of_a_class_in_a_pattern():
    runs = Runs("0123456789 .", shortest=4)
    for text in some_texts(200):
        assert list(runs.spans_in(text)) == [m.span() for m in re.finditer("[0-9 .]{4,}", text)]
