"""Dates as phones, banks and spreadsheets spell them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from babel import Locale

from coatcheck.errors import InvalidInput
from coatcheck.formats.rows import BadRow, DateOrder, ReadOptions, Unsettled

# No spelling means different months in two of these.
_LANGUAGES = ("en", "en_GB", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "id", "tr", "pl", "ru")
_LINKS = ("at", "of", "de", "um", "à", "às", "om", "kl", "г", "年", "月", "日", "년", "월", "일")


def month_number(word: str) -> int | None:
    return _months().get(word.casefold())


def is_filler(word: str) -> bool:
    """A weekday, or a word such as the "at" in "15 Nov 2025 at 20:56"."""
    return word.casefold() in _fillers()


@cache
def _fillers() -> frozenset[str]:
    weekdays = (
        part
        for language in _LANGUAGES
        for width in ("wide", "abbreviated")
        for name in Locale.parse(language).days["format"][width].values()
        for part in name.casefold().rstrip(".").split("-")
    )
    return frozenset((*weekdays, *_LINKS))


@cache
def _months() -> dict[str, int]:
    months = {"mrz": 3}  # Excel's German
    for language in _LANGUAGES:
        for widths in Locale.parse(language).months.values():
            for width in ("wide", "abbreviated"):
                for number, name in widths[width].items():
                    months.setdefault(name.casefold().rstrip("."), number)
    return months


YEARS = range(1980, 2100)
_MAX_LENGTH = 80
_UNREADABLE = "its date cannot be read; write it as 2025-11-15 or 2025-11-15T20:56:06+05:30"

_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet knows no zones
_SERIAL_DAYS = range(29_221, 73_051)
_EPOCH_SECONDS = range(315_532_800, 4_102_444_800)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?")
_ROUNDED = re.compile(r"\d[.,]\d{1,8}E\+?\d+", re.IGNORECASE)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,+Z-]*)?|\d{8}T\d{6}[\d:.+Z-]*")

# Abbreviations with one meaning. IST and CST have several, so the owner's zone must bear them.
_ZONE_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "WAT": 1, "EAT": 3, "SAST": 2, "SGT": 8},
    **{"JST": 9, "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7},
}
_CLOCK = re.compile(
    r"""
    (?: T | (?<![\d:.]) ) (?P<hour>\d\d?)
    (?: [:h](?P<minute>\d\d) (?: :(?P<second>\d\d) (?:[.,]\d+)? )?
      | (?<!^\d)(?<!^\d\d) \.(?P<dotted_minute>\d\d) (?: \.(?P<dotted_second>\d\d) )?
            (?= [ ]?(?i:[ap]\.?m\.?)?$ )
      | (?= [ ]?(?i:[ap]m)\b ) )
    (?: [ ]? (?P<half>[AaPp]) \.?[ ]?[Mm]\b\.? | [ ](?:Uhr|hrs)\b )?
    (?: [ ]? (?:UTC|GMT)? (?P<sign>[-+]) (?P<hours>\d\d?) :? (?P<minutes>\d\d)? (?![\d/.-])
            (?: [ ]?[(\[] .* [)\]] )?
      | [ ]? (?P<zone> Z | [A-Z]{1,3}T | UTC ) \b (?<!OCT)(?<!SEPT)(?<!SAT) )?
    """,
    re.VERBOSE,
)
_DAY_AND_MONTH = re.compile(r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")


def read_date(value: object, options: ReadOptions) -> datetime | None:
    """The instant, to the second, since some apps export no finer. None if there is no date."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadRow(_UNREADABLE)
    try:
        spelling = " ".join(str(value).split()).lstrip("'")
        if spelling in ("", "0"):
            return None
        moment = _parse(spelling, options)
    except (ValueError, OverflowError):
        raise BadRow(_UNREADABLE) from None
    if moment.year not in YEARS:
        raise BadRow(f"its date is not between {YEARS[0]} and {YEARS[-1]}")
    return moment.replace(microsecond=0, tzinfo=moment.tzinfo or options.zone)


def is_date(text: str) -> bool:
    """Whether this is spelled as a date. A bare number does not count."""
    if _NUMBER.fullmatch(text.strip()):
        return False
    order = next(iter(possible_orders(text)), None)
    try:
        return read_date(text, ReadOptions(UTC, order)) is not None
    except BadRow:
        return False


def is_compact_date(text: str) -> bool:
    """As in 20251115."""
    return bool(_COMPACT.fullmatch(text)) and is_date(f"{text[:4]}-{text[4:6]}-{text[6:8]}")


def possible_orders(text: str) -> tuple[DateOrder, ...]:
    """The ways to read the first date like 03/04/2025 in the text; none if order is no matter."""
    match = _DAY_AND_MONTH.search(text)
    if match is None:
        return ()
    first, second = int(match[1]), int(match[3])
    if first == second or min(first, second) not in range(1, 13) or max(first, second) > 31:
        return ()
    if second > 12:
        return ("month-first",)
    return ("day-first",) if first > 12 else ("day-first", "month-first")


def is_dotted(text: str) -> bool:
    """No country writes 03.04.2025 with the month first."""
    match = _DAY_AND_MONTH.search(text)
    return match is not None and match[2] == "."


def _parse(spelling: str, options: ReadOptions) -> datetime:
    if len(spelling) > _MAX_LENGTH:
        raise BadRow(_UNREADABLE)
    if _ISO.fullmatch(spelling):
        return datetime.fromisoformat(spelling)
    if _COMPACT.fullmatch(spelling):
        return datetime.fromisoformat(f"{spelling[:8]}T{spelling[8:] or '00'}")
    if _NUMBER.fullmatch(spelling):
        return _from_number(float(spelling.replace(",", ".")))
    if _ROUNDED.fullmatch(spelling):
        raise BadRow("a spreadsheet has rounded its date; import the file as it was exported")
    clock = _CLOCK.search(spelling)
    if clock is None:
        return _read_day(spelling, options.date_order)
    day = _read_day(f"{spelling[: clock.start()]} {spelling[clock.end() :]}", options.date_order)
    moment = _at_time(day, clock)
    return moment.replace(tzinfo=_zone(clock, moment.replace(tzinfo=options.zone)))


def _from_number(number: float) -> datetime:
    """Each unit's plausible values are far from every other's, so size tells the unit."""
    if int(number) in _SERIAL_DAYS:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if (seconds := int(number // per_second)) in _EPOCH_SECONDS:
            return datetime.fromtimestamp(seconds, UTC)
    raise BadRow(_UNREADABLE)


def _read_day(spelling: str, order: DateOrder | None) -> datetime:
    spelling = _ORDINAL.sub("", spelling)
    numbers = re.findall(r"\d+", spelling)
    words = _WORD.findall(spelling)
    if not all(month_number(word) or is_filler(word) for word in words):
        raise BadRow(_UNREADABLE)
    months = [month for word in words if (month := month_number(word))]
    if len(numbers) == 2 and months:
        # The last, since a weekday can look like a month: "mar. 4 nov. 2025".
        month = months[-1]
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    elif len(numbers) == 3 and not months and len(numbers[0]) == 4:
        year, month, day = numbers[0], int(numbers[1]), numbers[2]
    elif len(numbers) == 3 and not months:
        day, month = _day_and_month(numbers[0], numbers[1], order, is_dotted(spelling))
        year = numbers[2]
    else:
        raise BadRow(_UNREADABLE)
    if len(year) == 2:
        year = f"19{year}" if int(year) >= YEARS[0] % 100 else f"20{year}"
    return datetime(int(year), month, int(day))  # noqa: DTZ001 - the caller adds the zone


def _day_and_month(
    first: str, second: str, order: DateOrder | None, dotted: bool
) -> tuple[str, int]:
    orders = possible_orders(f"{first}/{second}/2000")
    if order and orders and order not in orders:
        raise BadRow(f"its date is not {order}")
    if order is None and len(orders) > 1 and not dotted:
        raise BadRow("its date could be day-first or month-first; write it as 2025-11-15")
    if order == "month-first" or orders == ("month-first",):
        return second, int(first)
    return first, int(second)


def _at_time(day: datetime, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
    minute = clock["minute"] or clock["dotted_minute"] or 0
    second = clock["second"] or clock["dotted_second"] or 0
    return day.replace(hour=hour, minute=int(minute), second=int(second))


def _zone(clock: re.Match[str], local: datetime) -> tzinfo | None:
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(offset if clock["sign"] == "+" else -offset)
    name = clock["zone"]
    if name is None or name == local.tzname():
        return None
    if name not in _ZONE_HOURS:
        raise BadRow("its time zone's name has several meanings; write an offset such as +05:30")
    return timezone(timedelta(hours=_ZONE_HOURS[name]))


_OPTION = "--date-order day-first|month-first"


def settle_date_order(dates: Iterable[tuple[str, str]], options: ReadOptions) -> ReadOptions:
    """Takes every date of a file with its place, and gives the options to read them with."""
    shown_at: dict[DateOrder, str] = {}
    ambiguous_at = None
    for place, spelling in dates:
        orders = possible_orders(spelling)
        if len(orders) == 1:
            shown_at.setdefault(orders[0], place)
        elif orders and ambiguous_at is None and not is_dotted(spelling):
            ambiguous_at = place

    if options.date_order:
        if shown_at and options.date_order not in shown_at:
            [(order, place)] = shown_at.items()
            raise InvalidInput(
                f"The date at {place} is {order}, not {options.date_order}. "
                f"Leave out --date-order, or give --date-order {order}."
            )
        return options
    if len(shown_at) > 1:
        raise InvalidInput(
            f"The date at {shown_at['day-first']} is day-first, but the one at "
            f"{shown_at['month-first']} is month-first. Correct the file, or give {_OPTION}."
        )
    if ambiguous_at and not shown_at:
        raise Unsettled(
            f"The date at {ambiguous_at} could be day-first or month-first, and no other date "
            f"in the file settles it. Give {_OPTION}.",
            "date_order",
        )
    return replace(options, date_order=next(iter(shown_at), None))
