"""What the balances say of one sender's messages, whatever their words.

If a figure falls by another from one message to the next, again and again, the first is the
balance, the second the amount, and the wording is a debit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Final, NamedTuple

from coatcheck.ledger.wordings import Wording

# Messages come a little out of order, and one sender may write of several accounts.
_LOOK_BACK: Final = 3
_MOST_FIGURES: Final = 8
_MOST_FEES: Final = 3
_LEAST_FITS: Final = 2
# Of a wording's messages. The others may follow one that was lost.
_LEAST_SHARE: Final = 0.3
_MOST_DISSENT: Final = 0.1
_SOUND_SHARE: Final = 0.8


class Roles(NamedTuple):
    """Which of a message's figures moved its balance, and which way."""

    sign: int
    amount: int
    fees: tuple[int, ...] = ()


@dataclass(slots=True)
class Line:
    """One message. Money is in the store's units."""

    wording: Wording
    figures: Sequence[int]
    seconds: int | None
    account: str | None
    amount: int | None
    fee: int
    sign: int
    balance: int | None
    """These four are first what the words say, and then what is learnt."""
    balance_figure: int | None = None
    """Set if the arithmetic found another balance than the words did."""
    roles: Roles | None = None
    """Set if the arithmetic has something to say."""
    moves_nothing: bool = False
    """It states no balance, and those around it leave no room for it."""
    adds_up: bool = False
    """Some figure of it could follow from one of a neighbour's, or lead to it."""
    fits: list[Roles] = field(default_factory=list)

    @property
    def opening(self) -> int | None:
        if self.balance is None:
            return None
        return self.balance - self.sign * (self.amount or 0) + self.fee * abs(self.sign)


def work_out(lines: Sequence[Line]) -> None:
    """Fills in what can be learnt. The lines are in the order of their times."""
    unsound = _unsound_wordings(lines)
    if unsound:
        _find_balances(lines, unsound)
        stating = [line for line in lines if line.balance is not None]
        for line, earlier in _with_earlier(stating):
            if line.wording.shared in unsound:
                line.fits = _nearest_fits(line, earlier)
        _adopt([line for line in stating if line.wording.shared in unsound])
    _adopt(list(_between_balances(lines)))


def _unsound_wordings(lines: Sequence[Line]) -> set[str]:
    """Those whose words the balances do not already bear out."""
    stating = [line for line in lines if line.balance is not None]
    agreeing = Counter(
        line.wording.shared
        for line, earlier in _with_earlier(stating)
        if line.sign and (not earlier or any(line.opening == e.balance for e in earlier))
    )
    sizes = Counter(line.wording.shared for line in lines)
    return {wording for wording, size in sizes.items() if agreeing[wording] <= _SOUND_SHARE * size}


def _with_earlier(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Line]]]:
    """Each with those that it may follow, the likeliest first."""
    last_of_account: dict[str | None, Line] = {}
    for at, line in enumerate(lines):
        earlier = list(reversed(lines[max(at - _LOOK_BACK, 0) : at]))
        if same_account := line.account and last_of_account.get(line.account):
            earlier.insert(0, same_account)
        # A file without times may run either way.
        earlier += [e for e in lines[at + 1 : at + 1 + _LOOK_BACK] if e.seconds == line.seconds]
        last_of_account[line.account] = line
        yield line, earlier


def _find_balances(lines: Sequence[Line], unsound: set[str]) -> None:
    """In 900 - 200 = 700 either figure could be the balance: it is the one the next starts from."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    stating = [line for line in lines if len(line.figures) > 1 or line.balance is not None]
    for line, earlier in _with_earlier(stating):
        is_unsound = line.wording.shared in unsound
        openings = _possible_openings(line) if is_unsound else {line.opening: None}
        for other in earlier:
            found = [at for at, figure in enumerate(other.figures) if figure and figure in openings]
            if found:
                votes[other.wording.shared].update(found)
                line.adds_up = other.adds_up = True
                # A sum is larger than its parts, so a credit leaves no doubt.
                if (own := openings[other.figures[found[0]]]) is not None:
                    votes[line.wording.shared][own] += 1
                break
    sizes = Counter(line.wording.shared for line in stating)
    for line in stating:
        wording = line.wording.shared
        if wording not in unsound or not votes[wording]:
            continue
        figure, count = max(votes[wording].items(), key=lambda vote: (vote[1], vote[0]))
        needed = max(_LEAST_SHARE * sizes[wording], 1 if line.balance is None else _LEAST_FITS)
        is_as_read = line.balance is not None and abs(line.figures[figure]) == abs(line.balance)
        if count >= needed and not is_as_read:
            line.balance, line.balance_figure = line.figures[figure], figure


def _possible_openings(line: Line) -> dict[int | None, int | None]:
    """Each balance that could have come before, and for a credit the figure that follows it."""
    figures = list(enumerate(line.figures[:_MOST_FIGURES]))
    openings: dict[int | None, int | None] = {}
    for at, balance in figures:
        others = [abs(figure) for place, figure in figures if place != at and figure]
        openings |= {balance - amount: at for amount in others if balance > amount}
        for size in (1, 2, 3):
            openings |= {balance + sum(parts): None for parts in combinations(others, size)}
    return openings


def _nearest_fits(line: Line, earlier: Iterable[Line]) -> list[Roles]:
    for other in earlier:
        if fits := _fits(line, (line.balance or 0) - (other.balance or 0)):
            return fits
    return []


def _fits(line: Line, change: int) -> list[Roles]:
    """Every way in which its figures add up to this change. A fee is less than its amount."""
    sizes = dict(enumerate(map(abs, line.figures[:_MOST_FIGURES])))
    if line.balance is not None:
        equal = [at for at, size in sizes.items() if size == abs(line.balance)]
        for at in equal[-1:] if line.balance_figure is None else [line.balance_figure]:
            sizes.pop(at, None)
    sign, found = 1 if change > 0 else -1, []
    for at, amount in sizes.items():
        if amount and change and (charged := sign * amount - change) >= 0:
            smaller = [place for place, size in sizes.items() if size < amount and size <= charged]
            for count in range(_MOST_FEES + 1):
                for fees in combinations(smaller, count):
                    if sum(sizes[fee] for fee in fees) == charged:
                        found.append(Roles(sign, at, fees))
    return found


def _between_balances(lines: Sequence[Line]) -> Iterator[Line]:
    """Those without a balance that the balances on both sides have something to say about."""
    stating = [at for at, line in enumerate(lines) if line.balance is not None]
    for before, after in pairwise(stating):
        between, following = lines[before + 1 : after], lines[after]
        if between and (following.sign or following.amount is None):
            change = (following.opening or 0) - (lines[before].balance or 0)
            for line in between:
                line.moves_nothing = not change
                line.fits = _fits(line, change) if len(between) == 1 else []
    # The lessons of these apply to their wordings' other messages too.
    yield from (line for line in lines if line.balance is None)


def _adopt(lines: Sequence[Line]) -> None:
    """Each takes its wording's roles, unless its own balance proves others."""
    groups: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        for text in {line.wording.exact, line.wording.shared}:
            groups[text].append(line)
    lessons = {wording: _lesson(group) for wording, group in groups.items()}
    fitting = {wording: sum(bool(e.fits) for e in group) for wording, group in groups.items()}
    is_proven = sum(bool(line.fits) for line in lines) >= _LEAST_FITS
    common = {text: _common_words(group) for text, group in groups.items() if lessons[text]}
    for line in lines:
        wording = line.wording
        line.roles = lessons[wording.exact]
        if not line.roles and (line.fits or common.get(wording.shared, set()) <= _words(line)):
            line.roles = lessons[wording.shared]
        is_chance = fitting[wording.shared] < _LEAST_SHARE * len(groups[wording.shared])
        # One fit may be chance, so it never replaces the amount that the words gave.
        is_trusted = (line.balance is not None and line.balance_figure is None) or (
            is_proven and any(line.amount in (None, abs(line.figures[r.amount])) for r in line.fits)
        )
        is_dissent = line.roles and line.fits and line.fits[0].sign != line.roles.sign != line.sign
        if line.fits and is_trusted and not is_chance and (is_dissent or not line.roles):
            line.roles = max(line.fits, key=lambda roles: _likeness(line, roles))
        if line.roles:
            line.sign, line.amount = line.roles.sign, abs(line.figures[line.roles.amount])
            line.fee = sum(abs(line.figures[fee]) for fee in line.roles.fees)


def _lesson(lines: Sequence[Line]) -> Roles | None:
    """None if too few of a wording's messages fit, or if they go both ways."""
    counts = Counter(roles for line in lines for roles in line.fits)
    most = max(counts.values(), default=0)
    if most < max(_LEAST_FITS, _LEAST_SHARE * len(lines)):
        return None
    example = next(line for line in lines if line.fits)
    best = max((r for r, n in counts.items() if n == most), key=lambda r: _likeness(example, r))
    dissent = sum(bool(line.fits) and line.fits[0].sign != best.sign for line in lines)
    return best if dissent <= _MOST_DISSENT * most else None


def _common_words(lines: Sequence[Line]) -> set[str]:
    """A blanked word that is in every message that fits may be the verb, and no name."""
    return set.intersection(*(_words(line) for line in lines if line.fits))


def _words(line: Line) -> set[str]:
    return set(line.wording.exact.split())


def _likeness(line: Line, roles: Roles) -> tuple[int, ...]:
    """Where several fit, that which the words gave, or else the plainest."""
    amount, fee = abs(line.figures[roles.amount]), sum(abs(line.figures[at]) for at in roles.fees)
    return amount == line.amount, fee == line.fee, -len(roles.fees), -roles.amount
