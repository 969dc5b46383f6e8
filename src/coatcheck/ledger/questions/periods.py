"""The periods that an English question names."""

import calendar
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), start=1)
    for spelling in (name, name[:3], name[:4] if name == "september" else name)
}
# No person is called these.
_ONLY_MONTHS = _MONTH_NUMBERS.keys() - {"jan", "mar", "april", "may", "june", "jun", "august"}
_SMALL_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}

_MONTH = rf"(?P<month>{'|'.join(sorted(_MONTH_NUMBERS, key=len, reverse=True))})\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?P<which_year>this|last) year\b))?"
COUNT = rf"\d{{1,3}}|{'|'.join(_SMALL_NUMBERS)}"
_ONE_DAY = timedelta(days=1)
DAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()
_NO_FEAST = "".join(f"(?<!{word} )" for word in ("black", "good", "cyber", "easter", "next"))
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "halloween": (10, 31)}

Days = tuple[date, date]


@dataclass(frozen=True, slots=True)
class Period:
    start: int
    end: int
    """Where it stands in the question, its preposition included."""
    since: date | None
    until: date | None


@dataclass(frozen=True, slots=True)
class _Mention:
    start: int
    end: int
    days: Days
    is_bare: bool
    """`May` or `2000` alone may be a name or an amount, unless a preposition says otherwise."""
    names_year: bool


def count_of(word: str) -> int:
    return int(word) if word.isdigit() else _SMALL_NUMBERS.index(word) + 1


def find_periods(question: str, today: date) -> list[Period]:
    """`question` is in lower case, with single spaces."""
    mentions = list(_mentions(question, today))
    periods = []
    while mentions:
        first = mentions.pop(0)
        if mentions and (span := _range(question, first, mentions[0])):
            periods.append(span)
            mentions.pop(0)
        elif period := _single(question, first):
            periods.append(period)
    return periods


def _mentions(question: str, today: date) -> Iterator[_Mention]:
    matches = [(m, read) for pattern, read in _FORMS for m in pattern.finditer(question)]
    end = 0
    for match, read in sorted(matches, key=lambda found: (found[0].start(), -found[0].end())):
        if match.start() < end:
            continue
        end = match.end()
        try:
            days = read(match, today)
        except (ValueError, OverflowError):  # 31 February
            continue
        named = match.groupdict()
        is_bare = match[0] in (named.get("month"), named.get("year"))
        names_year = "month" not in named or bool(named.get("year") or named.get("which_year"))
        yield _Mention(match.start(), end, days, is_bare, names_year)


def _range(question: str, first: _Mention, second: _Mention) -> Period | None:
    opener = re.search(r"\b(between|from) $", question[: first.start])
    joiner = question[first.end : second.start].strip()
    joiners = ("and",) if opener and opener[1] == "between" else ("to", "until", "till", "through")
    if (
        not opener
        or joiner not in joiners
        or (first.is_bare and first.names_year and opener[1] == "between")
    ):
        return None
    since, until = first.days[0], second.days[1]
    if not first.names_year:  # "from November to February 2025"
        since = _add_months(since, 12 * (until.year - since.year))
        since = since if since <= until else _add_months(since, -12)
    return Period(opener.start(), second.end, since, until) if since <= until else None


def _single(question: str, mention: _Mention) -> Period | None:
    since, until = mention.days
    before = re.search(
        r"\b(since|after|before|until|till|up to|in|during|within|over|for|on|of|from|between)"
        r"(?: the)?(?: (?:month|year) of| year)? $",
        question[: mention.start],
    )
    word = before[1] if before else ""
    if mention.is_bare and word in ("", "over", "from", "on", "up to", "within"):
        named = question[mention.start : mention.end]
        is_paired = re.search(
            rf"\b(?:{'|'.join(_ONLY_MONTHS)}) (?:and|or|vs|to|than) $", question[: mention.start]
        )
        is_first = re.match(r" (?:spending|total|expenses|and|or|vs)\b", question[mention.end :])
        is_month = named in _ONLY_MONTHS or (
            named in _MONTH_NUMBERS and (is_paired or (is_first and not mention.start))
        )
        if word not in ("", "over") or not is_month:
            return None
    if mention.is_bare and mention.names_year and word in ("for", "of"):
        return None
    if word in ("from", "between") and (since == until or mention.is_bare):
        return None  # That day, or since then?
    bounds = {
        "since": (since, None),
        "after": (until + _ONE_DAY, None),
        "before": (None, since - _ONE_DAY),
        **dict.fromkeys(("until", "till", "up to"), (None, until)),
    }
    return Period(
        before.start() if before else mention.start, mention.end, *bounds.get(word, mention.days)
    )


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _months_from(first: date, months: int) -> Days:
    return first, _add_months(first, months) - _ONE_DAY


def _iso_day(match: re.Match[str], today: date) -> Days:
    return (date.fromisoformat(match[0]),) * 2


def _near_day(match: re.Match[str], today: date) -> Days:
    back = 2 if "before" in match[0] else int(match[0] in ("yesterday", "last night"))
    return (today - timedelta(days=back),) * 2


def _weekday(match: re.Match[str], today: date) -> Days:
    """The last one before today; but "this Friday" is that of this week."""
    day = DAY_NAMES.index(match["weekday"])
    back = (
        today.weekday() - day if match["which"] == "this" else (today.weekday() - day - 1) % 7 + 1
    )
    return (today - timedelta(days=back),) * 2


def _weekend(match: re.Match[str], today: date) -> Days:
    is_now = today.weekday() >= 5 and match["which"] != "last"
    saturday = today - timedelta(days=today.weekday() - 5, weeks=0 if is_now else 1)
    return saturday, saturday + _ONE_DAY


def _ago(match: re.Match[str], today: date) -> Days:
    count = 1 if match["count"] == "a" else count_of(match["count"])
    return _unit_around(today, match["unit"], count)


def _holiday(match: re.Match[str], today: date) -> Days:
    day = date(today.year, *_HOLIDAYS[match["holiday"]])
    return (day if day <= today else day.replace(year=day.year - 1),) * 2


def _year_so_far(match: re.Match[str], today: date) -> Days:
    return date(today.year, 1 if match["unit"] != "month" else today.month, 1), today


def _calendar_unit(match: re.Match[str], today: date) -> Days:
    back = {"this": 0, "current": 0, "next": -1}.get(match["which"], 1)
    return _unit_around(today, match["unit"], back)


def _unit_around(today: date, unit: str, back: int) -> Days:
    if unit == "day":
        return (today - timedelta(days=back),) * 2
    if unit == "week":
        monday = today - timedelta(days=today.weekday(), weeks=back)
        return monday, monday + timedelta(days=6)
    months = _MONTHS_IN[unit]
    first = date(today.year, (today.month - 1) // months * months + 1, 1)
    return _months_from(_add_months(first, -back * months), months)


def _coming(match: re.Match[str], today: date) -> Days:
    days = count_of(match["count"]) * (7 if match["unit"] == "week" else 1)
    return today, today + timedelta(days=days)


def _recent(match: re.Match[str], today: date) -> Days:
    """Ends today."""
    count = count_of(match["count"] or "1")
    if match["unit"] in _MONTHS_IN:
        return _add_months(today, -count * _MONTHS_IN[match["unit"]]) + _ONE_DAY, today
    return today - timedelta(days=count * (7 if match["unit"] == "week" else 1) - 1), today


def _named(match: re.Match[str], today: date) -> Days:
    """Without a year, the last time that it came round."""
    named = match.groupdict()
    month, day = _MONTH_NUMBERS[named["month"]], int(named.get("day") or 1)
    year = int(named["year"] or today.year) - (named["which_year"] == "last")
    if not (named["year"] or named["which_year"]):
        is_this_month = bool(named.get("last")) and month == today.month
        year -= (month, day) > (today.month, today.day) or is_this_month
    first = date(year, month, day)
    return (first, first) if named.get("day") else _months_from(first, 1)


def _days_of_a_month(match: re.Match[str], today: date) -> Days:
    last = _named(match, today)[1]
    first = last.replace(day=int(match["first"]))
    if first > last:
        raise ValueError
    return first, last


def _year(match: re.Match[str], today: date) -> Days:
    return _months_from(date(int(match["year"]), 1, 1), 12)


_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str], date], Days]]] = [
    (re.compile(rf"(?<![\w.,])(?:{pattern})"), read)
    for pattern, read in (
        (r"(?:19|20)\d\d-\d\d-\d\d\b", _iso_day),
        (r"(?:today|(?:the )?day before yesterday|yesterday|last night|this morning)\b", _near_day),
        (
            rf"{_NO_FEAST}(?:(?P<which>this|last|past) )?(?P<weekday>{'|'.join(DAY_NAMES)})\b",
            _weekday,
        ),
        (r"(?P<which>this|last|past|the) (?:past )?weekend\b", _weekend),
        (rf"(?P<count>{COUNT}|a) (?P<unit>day|week|month|year)s? ago\b", _ago),
        (rf"(?:next|coming) (?P<count>{COUNT}) (?P<unit>day|week)s\b", _coming),
        (rf"(?<=on )(?P<holiday>{'|'.join(_HOLIDAYS)})(?: day)?\b", _holiday),
        (r"(?P<unit>year|month) to date\b|ytd\b", _year_so_far),
        (
            r"(?P<which>this|current|last|previous|next) (?P<unit>week|month|quarter|year)\b",
            _calendar_unit,
        ),
        (
            rf"(?:past|last(?= (?:{COUNT}) )) (?:(?P<count>{COUNT}) )?"
            r"(?P<unit>day|week|month|year)s?\b",
            _recent,
        ),
        (
            rf"(?P<first>[0-3]?\d)(?:st|nd|rd|th)?(?: and | to "
            rf"| ?- ?){_DAY} (?:of )?{_MONTH}{_OF_YEAR}",
            _days_of_a_month,
        ),
        (rf"{_DAY} (?:of )?{_MONTH}{_OF_YEAR}", _named),
        (rf"{_MONTH} {_DAY}{_OF_YEAR}", _named),
        (rf"(?P<last>last )?{_MONTH}{_OF_YEAR}", _named),
        (rf"{_YEAR}(?![.,]\d)", _year),
    )
]


_WORD = re.compile(r"[^\s\0.,;:!?'\"()]+(?:[.,][^\s\0.,;:!?'\"()]+)*")


def plain(question: str) -> str:
    return " ".join(question.casefold().replace("’", "'").split())


class Remaining:
    def __init__(self, question: str) -> None:
        self.text = question

    def cross_out(self, start: int, end: int) -> None:
        self.text = self.text[:start] + "\0" * (end - start) + self.text[end:]

    def take(self, pattern: str) -> list[re.Match[str]]:
        found = list(re.finditer(rf"(?<![\w@])(?:{pattern})(?![\w@])", self.text))
        for match in found:
            self.cross_out(*match.span())
        return found

    def words(self) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.text))
