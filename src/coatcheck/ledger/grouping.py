"""Sorting the reports of one amount into payments."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import product

from coatcheck.ledger.claims import Claim
from coatcheck.ledger.pairing import contradict, evidence, may_pair

# How many reports of one amount, within days of each other, are compared without a reference.
_MOST_NEIGHBOURS = 60


def group_claims(unsorted: Iterable[Claim]) -> list[list[Claim]]:
    """The surest pairs join first, so the result does not depend on the order of import."""
    claims = sorted(unsorted, key=_chronology)
    pairs = [
        (-strength, second - first, first, second)
        for first, second in _candidate_pairs(claims)
        if (strength := evidence(claims[first], claims[second]))
    ]
    group_of = [[index] for index in range(len(claims))]
    for _, _, first, second in sorted(pairs):
        one, other = group_of[first], group_of[second]
        if one is other or any(contradict(claims[a], claims[b]) for a, b in product(one, other)):
            continue
        joined = sorted(one + other)
        for index in joined:
            group_of[index] = joined
    return [[claims[i] for i in group] for index, group in enumerate(group_of) if group[0] == index]


def _chronology(claim: Claim) -> tuple[date, int, int]:
    report = claim.report
    return report.day or date.max, report.record.received_at or 0, report.row_id


def _candidate_pairs(claims: Sequence[Claim]) -> Iterator[tuple[int, int]]:
    """A pair may come twice."""
    joinable = [i for i, c in enumerate(claims) if not c.report.correction.separate]
    days = [day.toordinal() for index in joinable if (day := claims[index].report.day)]
    by_reference: dict[str, list[int]] = {}
    for position, index in enumerate(joinable):
        claim = claims[index]
        if claim.reference:
            same = by_reference.setdefault(claim.reference, [])
            yield from ((earlier, index) for earlier in same[-_MOST_NEIGHBOURS:])
            same.append(index)
        if position < len(days):  # Those without a day come last.
            recent = bisect_left(days, days[position] - claim.most_days_apart)
            neighbours = joinable[max(recent, position - _MOST_NEIGHBOURS) : position]
            yield from ((other, index) for other in neighbours if may_pair(claims[other], claim))
