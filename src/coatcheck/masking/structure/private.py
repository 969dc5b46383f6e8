"""Which pairs and cells are private, by their labels and by their company."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from coatcheck.masking.detection.known_names import is_worth_knowing
from coatcheck.masking.lexicon.forms import is_ordinary
from coatcheck.masking.lexicon.names import NameClass, class_of, is_software, name_odds
from coatcheck.masking.policy import Policy
from coatcheck.masking.recognizers.secrets import is_secret_value
from coatcheck.masking.structure.labels import (
    NOT_KINDS,
    NUMBER_WORDS,
    PASSWORD,
    PLACE,
    PLAIN,
    SECRETS,
    SETTING,
    UNKNOWN,
    Label,
    label_of,
    words_of,
)
from coatcheck.masking.structure.pairs import Pair, Written
from coatcheck.masking.structure.tables import FIGURE, Grid, Span
from coatcheck.masking.values import DATE, KEPT, MONEY_KINDS, NAME_KINDS, Finding, Money, Role

# These say little without the key above them, as in {"account": {"number": 1}}.
_VAGUE_KEYS = frozenset(["", *"value default number no id enum const examples first last".split()])
_NO_VALUE = re.compile(
    r"""\W* | n/?a | none | null | nil | nan | unknown | true | false | default | tb[dc] | \w*\(\)
      | (?:grand\ |sub-?)?totals?:?""",
    re.IGNORECASE | re.VERBOSE,
)
_FIGURE = re.compile(
    r"""[^\w\s]{0,2} \ ?-?
        (?P<digits> \d{1,15} (?:[.,' ]\d{2,3}(?!\d)){0,5} (?:\.\d{1,6})? [kK]? )
        (?![\w%]|[-/.:]\d)""",
    re.VERBOSE,
)
# In a string, `1.250` may be over a thousand.
_CLEAR_FIGURE = re.compile(r"\d+(?:\.\d\d?)?")
# `amount = 0` and `fee = 10` are a program's own numbers.
_SHORTEST_IN_CODE = 3
_CODE = re.compile(
    r"[+(]?(?:[A-Z]{1,3} )?[A-Za-z_-]{0,8}\d[\w)-]*(?:[ ./](?:\(?\d[\w)-]*|[A-Z]\b))*"
)
_FEWEST_DIGITS = 4
_LONG_CODE = re.compile(r"[A-Z]{0,4}-?\d{6,9}(?:\.0)?")
_NAME_PART = r"[^\W\d_](?:[^\W\d_]|[\u0300-\u0dff'’.-])*+"
_NAME = re.compile(rf"{_NAME_PART}(?:(?:,? |_){_NAME_PART}){{0,4}}\d{{0,4}}")
_STREET = re.compile(r"(?=.*\d)[\w'’./ºª#,-]+(?: [\w'’./ºª#,-]+){1,15}")
_DIGIT = re.compile(r"\d")
# Where this share of a column is recognised as one kind, the rest is taken to be that kind too.
_LEAST_SHARE = 1 / 3
_GUESSES = ("person.", "party.")
_WEAK_KINDS = frozenset({"term", DATE, "url", "number", "refid"})


class Judge:
    """For one text: it remembers the labels that it has looked up."""

    def __init__(self, text: str, policy: Policy) -> None:
        self._text = text
        self._policy = policy
        self._labels: dict[str, Label] = {}

    def pair(self, pair: Pair) -> Finding | None:
        path, start, end, written = pair
        if ruled := self._by_policy(path, start, end):
            return ruled
        label, is_own = self._label_at(path)
        if label.kind in ("", *NOT_KINDS) or _NO_VALUE.fullmatch(self._text, start, end):
            return None
        if label.kind in SECRETS:
            # Any word may be a password, but prose has colons too.
            is_plain = is_own and label.kind == PASSWORD and not path[-1].istitle()
            is_quoted = written is Written.QUOTED
            fits = is_secret_value(self._text, start, end, is_quoted, is_plain and label.is_sure)
            return Finding(start, end, "secret", "field.secret") if fits else None
        found = self._by_shape(label, (start, end), "field")
        is_own_number = (
            found
            and found.kind in MONEY_KINDS
            and found.end - found.start < _SHORTEST_IN_CODE
            and written is not Written.QUOTED
        )
        is_code = written is not Written.QUOTED and self._text.endswith("= ", 0, start)
        return None if is_own_number or (is_code and label.kind in NAME_KINDS) else found

    def table(
        self, grid: Grid, recognised: Sequence[Finding], *, is_document: bool = False
    ) -> Iterator[Finding]:
        """`recognised` is sorted. In a document, a heading's hint is enough."""
        labels = list(map(self._label_of, grid.headings))
        if self._is_form(grid):
            for row, cells in enumerate(grid.rows):
                label = self._label_of(grid.cell(row, 0))
                yield from self._column(grid.cell(row, 0), label, cells[1:2], is_document)
            return
        found: list[Finding] = []
        unknown: list[Span] = []
        for column, (heading, label) in enumerate(zip(grid.headings, labels, strict=True)):
            cells = grid.column(column)
            by_label = list(self._column(heading, label, cells, is_document))
            found += by_label
            if not by_label and label.kind not in (SETTING, PLACE, *MONEY_KINDS):
                found += self._by_company(cells, recognised, fewest=1 if is_document else 2)
                unknown += cells if label.kind in ("", "id", "refid") else ()
        yield from found
        if not is_document and any(each.kind == "person" for each in found):
            # In a table of people, a large figure or a long code is about one of them.
            for cell in unknown:
                if FIGURE.fullmatch(self._text, *cell) or _LONG_CODE.fullmatch(self._text, *cell):
                    yield Finding(*cell, "number", "column.of_people")

    def spoken(self, words: Sequence[str], start: int, end: int) -> Finding | None:
        """A code in a sentence, after words such as `employee no.` or `Personalnummer`."""
        for count in range(1, len(words) + 1):
            label = self._label_of(" ".join(words[-count:]))
            is_last = count == 1 or not self._label_of(" ".join(words[-count:-1])).is_sure
            if (
                label.is_sure
                and label.kind in ("id", "account")
                and (is_last or words[-1].lower() in NUMBER_WORDS)
            ):
                return self._by_shape(label, (start, end), "field")
            if (
                count == 2
                and label.kind in ("", "id")
                and words[-1] == "ID"
                and words[-2].istitle()
            ):
                return self._by_shape(Label("id"), (start, end), "field")  # As in `Workday ID`.
        label = self._label_of(words[-1])
        is_of_a_person = label.kind == "person" and words[-1] != "by" and end - start > 7
        return self._by_shape(Label("id"), (start, end), "field") if is_of_a_person else None

    def _label_of(self, name: str) -> Label:
        return self._labels.get(name) or self._labels.setdefault(name, label_of(name))

    def _label_at(self, path: Sequence[str]) -> tuple[Label, bool]:
        """And whether it is the value's own. All that stands under `secrets` is one."""
        *above, key = path
        if above and key.lower() in _VAGUE_KEYS:
            is_number = key.lower() in ("number", "no", "id")
            return self._label_of(f"{above[-1]} {key}" if is_number else above[-1]), bool(key)
        label = self._label_of(key)
        parent = self._label_of(above[-1]) if above else UNKNOWN
        if not label.kind and parent.kind in SECRETS and parent.is_sure:
            return parent, False
        return label, True

    def _by_policy(self, path: Sequence[str], start: int, end: int) -> Finding | None:
        is_masked = self._policy.fields.is_masked(path)
        if is_masked is None:
            return None
        kind = self._label_at(path)[0].kind
        kind = "secret" if kind in SECRETS else kind if kind in self._policy.kinds else "term"
        figure = self._figure(kind, (start, end), "policy") if kind in MONEY_KINDS else None
        return (is_masked and figure) or Finding(
            start, end, kind if is_masked else KEPT, "policy.field"
        )

    def _column(
        self, heading: str, label: Label, cells: Sequence[Span], is_document: bool
    ) -> Iterator[Finding]:
        filled = [cell for cell in cells if not _NO_VALUE.fullmatch(self._text, *cell)]
        if self._policy.fields.is_masked([heading]) is not None:
            yield from filter(None, (self._by_policy([heading], *cell) for cell in filled))
        elif label.kind in MONEY_KINDS:
            yield from filter(None, (self._figure(label.kind, cell, "column") for cell in filled))
        elif label.kind not in ("", *NOT_KINDS):
            kind = "secret" if label.kind in SECRETS else label.kind
            if is_document or self._is_as_labelled(label, filled):
                yield from (Finding(*cell, kind, "column.label") for cell in filled)

    def _is_as_labelled(self, label: Label, cells: Sequence[Span]) -> bool:
        if label.kind in SECRETS:
            return label.is_sure or any(
                is_secret_value(self._text, *cell, True, False) for cell in cells
            )
        if label == Label("id"):  # A date of birth may be spelt out.
            return any(len(_DIGIT.findall(self._text, *cell)) >= _FEWEST_DIGITS for cell in cells)
        fitting = sum(self._by_shape(label, cell, "column") is not None for cell in cells)
        return fitting >= max(1, len(cells) * _LEAST_SHARE)

    def _by_shape(self, label: Label, span: Span, rule: str) -> Finding | None:
        """The part of a value that is what its label says."""
        text, kind = self._text, label.kind
        if kind in MONEY_KINDS:
            figure = self._figure(kind, span, rule)
            return (
                figure
                if label.is_sure or (figure and "." in text[figure.start : figure.end])
                else None
            )
        found, fits = None, False
        if kind in NAME_KINDS and (found := _NAME.fullmatch(text, *span)):
            fits, kind = _is_a_name(found[0], label), "person" if kind == "person" else "term"
        elif kind == "address":
            found = _STREET.fullmatch(text, *span) or (
                _CODE.fullmatch(text, *span) if label.is_sure else None
            )
            fits = True
        elif kind in ("id", "account", "card", "phone") and (found := _CODE.match(text, *span)):
            digits = len(_DIGIT.findall(found[0]))
            fits = digits >= _FEWEST_DIGITS and (label.is_sure or (kind != "id" and digits > 6))
        return Finding(*found.span(), kind, f"{rule}.label") if found and fits else None

    def _figure(self, kind: str, span: Span, rule: str) -> Finding | None:
        figure = _FIGURE.match(self._text, *span)
        if not figure:
            return None
        role: Role = "balance" if kind == "balance" else "moved"
        is_clear = _CLEAR_FIGURE.fullmatch(figure["digits"])
        money = Money(Decimal(figure["digits"]), role=role) if is_clear else None
        return Finding(*figure.span("digits"), kind, f"{rule}.label", money)

    def _by_company(
        self, cells: Sequence[Span], recognised: Sequence[Finding], fewest: int
    ) -> Iterator[Finding]:
        """Under a heading that says nothing, a cell is what its neighbours are."""
        kinds: Counter[str] = Counter()
        for start, end in cells:
            first, last = (
                bisect_left(recognised, at, key=lambda f: f.start) for at in (start, end)
            )
            for found in recognised[first:last]:
                is_most_of_it = (found.end - found.start) * 2 > end - start
                kinds[found.kind] += (
                    is_most_of_it and not found.money and found.kind not in _WEAK_KINDS
                )
        kind, count = max(kinds.items(), key=lambda seen: seen[1], default=("", 0))
        if count >= max(fewest, len(cells) * _LEAST_SHARE):
            filled = (cell for cell in cells if not _NO_VALUE.fullmatch(self._text, *cell))
            yield from (Finding(*cell, kind, "column.company") for cell in filled)

    def _is_form(self, grid: Grid) -> bool:
        """Two columns, the first of labels such as Name and Salary."""
        if len(grid.rows[0]) != 2 or self._label_of(grid.cell(0, 1)).kind not in ("", PLAIN):
            return False
        names = [grid.cell(row, 0) for row in range(min(len(grid.rows), 50))]
        known = [name for name in names if self._label_of(name).kind]
        others = (name for name in names if name not in known)
        return len(known) * 2 > len(names) and not any(map(is_worth_knowing, others))


def _is_a_name(value: str, label: Label) -> bool:
    """`name` and `owner` also label products and teams, and `user` a program's account."""
    words = words_of(value)
    if label.is_sure:
        return (
            not value.isascii()
            or any(class_of(word) is not NameClass.WORD for word in words)
            or value.istitle()
        )
    if any(map(is_software, words)) or (value.islower() and "-" in value and " " not in value):
        return False
    classes = [class_of(word) for word in words if len(word) > 1]
    if NameClass.NAME in classes or (not value.isascii() and not all(map(is_ordinary, words))):
        return True
    named = sum(_may_name(word) for word in words if len(word) > 1)
    return (
        len(words) > 1
        and named == len(classes) > 0
        and any(c is not NameClass.POSSIBLE for c in classes)
    )


def _may_name(word: str) -> bool:
    name_class = class_of(word)
    return (
        name_class not in (NameClass.WORD, NameClass.THING)
        if name_class
        else name_odds(word) > -0.7
    )


def drop_guesses(
    findings: list[Finding], grid: Grid, headings: Sequence[str], *, has_header: bool = True
) -> None:
    """Takes them out of sorted findings. A heading looks like a name, and so does a town."""
    places = [at for at, heading in enumerate(headings) if label_of(heading).kind == PLACE]
    harmless = [row[at] for row in grid.rows for at in places if at < len(row)]
    for (start, end), heading in zip(grid.rows[0], headings, strict=False) if has_header else ():
        if all(
            label_of(w).kind or (is_ordinary(w) and not _may_name(w)) for w in words_of(heading)
        ):
            harmless.append((start, end))
    for start, end in harmless:
        first, last = (bisect_left(findings, at, key=lambda f: f.start) for at in (start, end))
        findings[first:last] = [
            f for f in findings[first:last] if f.end > end or not f.rule.startswith(_GUESSES)
        ]
