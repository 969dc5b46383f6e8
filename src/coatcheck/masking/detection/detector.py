"""The recognisers of a profile, run in order over a text."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import Final, NamedTuple

from coatcheck.errors import MaskingFailed, TooLarge
from coatcheck.masking.detection.echo import echoes
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.scan import Context, Profile, Scan
from coatcheck.masking.lexicon.cues import cue_book
from coatcheck.masking.policy import Action, Policy
from coatcheck.masking.recognizers.addresses import AddressRecognizer
from coatcheck.masking.recognizers.amounts import AmountRecognizer
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.checked_numbers import (
    CardRecognizer,
    IbanRecognizer,
    NationalIdRecognizer,
)
from coatcheck.masking.recognizers.contacts import (
    EmailRecognizer,
    IpAddressRecognizer,
    PhoneRecognizer,
    UpiRecognizer,
)
from coatcheck.masking.recognizers.custom import (
    AlwaysMaskRecognizer,
    KnownNameRecognizer,
    ModelledPeopleRecognizer,
    NeverMaskRecognizer,
    PolicyPatternRecognizer,
    PolicyRecognizer,
)
from coatcheck.masking.recognizers.dates import BirthDateRecognizer, DateRecognizer
from coatcheck.masking.recognizers.fields import FieldRecognizer
from coatcheck.masking.recognizers.labelled import (
    LabelledValueRecognizer,
    UnlabelledValueRecognizer,
)
from coatcheck.masking.recognizers.leftovers import LeftoverRecognizer, QuestionNumberRecognizer
from coatcheck.masking.recognizers.links import LinkRecognizer
from coatcheck.masking.recognizers.parties import PartyRecognizer
from coatcheck.masking.recognizers.people.logins import LoginRecognizer
from coatcheck.masking.recognizers.people.recognizer import (
    PeopleRecognizer,
    UnspacedPeopleRecognizer,
)
from coatcheck.masking.recognizers.secrets import (
    ApiKeyRecognizer,
    CredentialRecognizer,
    LabelledSecretRecognizer,
)
from coatcheck.masking.values import DATE, KEPT, Finding, exact_pattern

Span = tuple[int, int]

_DIGITS = re.compile(r"\d+")
# Where findings overlap, the one that the policy treats most severely gives the kind.
_SEVERITY = {Action.BLOCK: 2, Action.REDACT: 1, Action.KEEP: -1}
_OWN_RULES = ("policy.pattern", "policy.recognizer")


def merge(text: str, findings: Iterable[Finding], policy: Policy) -> list[Finding]:
    """Sorted findings that never overlap, and that no digit adjoins."""
    grown = _grown_over_digits(text, findings)
    return [group[0] if len(group) == 1 else _union(group, policy) for group in _overlapping(grown)]


def outside_kept(findings: Sequence[Finding], policy: Policy) -> Iterator[Finding]:
    """A field that the policy keeps gives way only to secrets, and to the policy's other rules."""
    kept = sorted({(found.start, found.end) for found in findings if found.kind == KEPT})
    if not kept:
        yield from findings
        return
    for found in findings:
        field = _span_at(kept, found.start)
        is_spared = field and found.end <= field[1] and not found.rule.startswith("policy.")
        is_severe = found.kind == "secret" or _SEVERITY.get(policy.action_for(found.kind), 0) > 0
        if found.kind != KEPT and (is_severe or not is_spared):
            yield found


def spare_placeholders(findings: Iterable[Finding], spans: Sequence[Span]) -> Iterator[Finding]:
    """Drop what lies within a placeholder; a value that cuts into one takes all of it."""
    for found in findings:
        first, last = _span_at(spans, found.start), _span_at(spans, found.end - 1)
        if first is None or first != last:
            yield _resized(
                found, first[0] if first else found.start, last[1] if last else found.end
            )


def _grown_over_digits(text: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    runs: list[Span] = []
    for found in findings:
        start, end = found.start, found.end
        if text[start - 1 : start].isdecimal() or text[end : end + 1].isdecimal():
            runs = runs or [run.span() for run in _DIGITS.finditer(text)]
            before, after = _span_at(runs, start - 1), _span_at(runs, end)
            yield _resized(found, before[0] if before else start, after[1] if after else end)
        else:
            yield found


def _span_at(spans: Sequence[Span], position: int) -> Span | None:
    index = bisect_right(spans, position, key=itemgetter(0)) - 1
    return spans[index] if index >= 0 and position < spans[index][1] else None


def _overlapping(findings: Iterable[Finding]) -> Iterator[list[Finding]]:
    group: list[Finding] = []
    end = 0
    for found in sorted(findings, key=attrgetter("start")):
        if group and found.start >= end:
            yield group
            group = []
        group.append(found)
        if found.end > end:
            end = found.end
    if group:
        yield group


def _union(group: list[Finding], policy: Policy) -> Finding:
    def rank(found: Finding) -> tuple[int, int, bool, bool]:
        severity = _SEVERITY.get(policy.action_for(found.kind), 0)
        is_users_own = found.rule.startswith("policy.")
        return severity, found.end - found.start, is_users_own, found.money is not None

    return _resized(max(group, key=rank), group[0].start, max(found.end for found in group))


def _resized(found: Finding, start: int, end: int) -> Finding:
    """An amount that takes in more text may no longer mean the value that was read."""
    if (start, end) == (found.start, found.end):
        return found
    return Finding(start, end, found.kind, found.rule)


# Which recognisers each profile runs. Order matters: each sees what the earlier ones claimed.
def line_up(profile: Profile, policy: Policy) -> list[Recognizer]:
    recognisers: list[Recognizer] = [
        # What the policy's own rules keep readable is claimed before anything can mask it.
        *_own_rules(policy, kept=True),
        # Values whose shape alone gives them away.
        ApiKeyRecognizer(),
        CredentialRecognizer(),
        LabelledSecretRecognizer(),
        LinkRecognizer(),
        UpiRecognizer(),
        EmailRecognizer(),
        IbanRecognizer(),
        CardRecognizer(),
        NationalIdRecognizer(),
        BirthDateRecognizer(),
        IpAddressRecognizer(),
        PhoneRecognizer(),
        DateRecognizer(),
        QuestionNumberRecognizer(),
        AmountRecognizer(),
        # Values that the words beside them give away.
        LabelledValueRecognizer(),
        UnlabelledValueRecognizer(),
        # Names.
        AddressRecognizer(),
        PartyRecognizer(),
        LoginRecognizer(),
        PeopleRecognizer(),
        UnspacedPeopleRecognizer(),
        KnownNameRecognizer(),
        *map(ModelledPeopleRecognizer, policy.name_models),
        FieldRecognizer(policy),
        # These come late, lest a term inside a longer value keep that value from being seen.
        *_own_rules(policy, kept=False),
    ]
    if policy.always_mask:
        recognisers.append(AlwaysMaskRecognizer(policy.always_mask))
    if policy.never_mask:
        recognisers.append(NeverMaskRecognizer(policy.never_mask))
    if profile is Profile.STRICT:
        recognisers.append(LeftoverRecognizer())
    return recognisers


def _own_rules(policy: Policy, *, kept: bool) -> Iterator[Recognizer]:
    kinds = {kind for kind in policy.kinds if (policy.action_for(kind) is Action.KEEP) is kept}
    for pattern in policy.patterns:
        if pattern.kind in kinds:
            yield PolicyPatternRecognizer(pattern, policy.pattern_timeout)
    yield from (PolicyRecognizer(entry) for entry in policy.recognizers if entry.kind in kinds)


_SELF_EVIDENT = (
    ApiKeyRecognizer,
    CredentialRecognizer,
    LabelledSecretRecognizer,
    EmailRecognizer,
    IbanRecognizer,
    CardRecognizer,
    NationalIdRecognizer,
)

MAX_CHARACTERS: Final = 4_000_000
TIMEOUT_SECONDS: Final = 60.0


class Recognised(NamedTuple):
    text: str
    findings: list[Finding]
    """They may overlap, and are not yet fit for masking."""


class Detector:
    """Safe to share between threads. Both limits hold for each text."""

    def __init__(
        self,
        policy: Policy,
        *,
        max_characters: int = MAX_CHARACTERS,
        timeout_seconds: float = TIMEOUT_SECONDS,
    ) -> None:
        self.policy = policy
        self._max_characters = max_characters
        self._timeout_seconds = timeout_seconds
        self._lineups = {profile: line_up(profile, policy) for profile in Profile}
        self._by_shape = [each() for each in _SELF_EVIDENT]
        self._kept = {kind for kind in policy.kinds if policy.action_for(kind) is Action.KEEP}
        self._placeholder = exact_pattern(policy.kinds)

    def detect(self, text: str, context: Context) -> list[Finding]:
        """Sorted findings that never overlap, and that no digit adjoins.

        Kinds that the policy keeps are left out. Raises `MaskingFailed` unless the whole text
        was scanned.
        """
        return self.detect_together([(text, context)])[0]

    def detect_together(
        self, texts: Sequence[tuple[str, Context]], earlier: Iterable[tuple[str, str]] = ()
    ) -> list[list[Finding]]:
        """As `detect`, and a value found in one text is found in all, with or without a cue.

        `earlier` holds the (value, kind) pairs of the conversation so far.
        """
        return self.conclude([self.recognise(text, context) for text, context in texts], earlier)

    def recognise(self, text: str, context: Context) -> Recognised:
        """The first half of `detect_together`, for a caller that picks its texts one by one."""
        return Recognised(text, self._recognise(text, context))

    def conclude(
        self, recognised: Sequence[Recognised], earlier: Iterable[tuple[str, str]] = ()
    ) -> list[list[Finding]]:
        """The second half."""
        echoed = echoes(recognised, earlier, self.policy)
        return [
            self._settle(text, findings + more)
            for (text, findings), more in zip(recognised, echoed, strict=True)
        ]

    def _recognise(self, text: str, context: Context) -> list[Finding]:
        """All that the recognisers report, in code points of `text`."""
        if len(text) > self._max_characters:
            raise TooLarge(
                f"A text of {len(text):,} characters is over the limit of "
                f"{self._max_characters:,}. Send it in smaller parts."
            )
        plain = normalise(text)
        scan = Scan(plain.text, context, deadline=time.monotonic() + self._timeout_seconds)
        for placeholder in self._placeholder.finditer(scan.text):
            # One that only looks so once normalised is not the masker's, but ordinary text.
            start, end = plain.original_span(*placeholder.span())
            if text[start:end] == placeholder[0]:
                scan.keep(*placeholder.span())
        self._run(self._lineups[context.profile], scan)
        if self.policy.actions:
            self._look_inside(scan)
        if plain.origins is None:
            return scan.findings
        return [
            Finding(*plain.original_span(start, end), kind, rule, money)
            for start, end, kind, rule, money in scan.findings
        ]

    def _look_inside(self, scan: Scan) -> None:
        """The most severe action holds: a link that is kept may hold a card that is blocked."""
        outer = [f for f in scan.findings if f.kind != DATE and not f.rule.startswith(_OWN_RULES)]
        for whole in outer:
            if whole.kind in ("url", "secret", "address", KEPT) or whole.kind in self._kept:
                inner = Scan(scan.text[whole.start : whole.end], scan.context, scan.deadline)
                self._run(self._by_shape, inner)
                scan.findings += (
                    found._replace(start=whole.start + found.start, end=whole.start + found.end)
                    for found in inner.findings
                    if self._severity(found.kind) > self._severity(whole.kind)
                    and (whole.kind == KEPT or found.end - found.start < len(inner.text))
                )

    def _severity(self, kind: str) -> int:
        return _SEVERITY.get(self.policy.action_for(kind), 0)

    def _run(self, recognisers: Sequence[Recognizer], scan: Scan) -> None:
        for recogniser in recognisers:
            failure = None
            try:
                for finding in recogniser.find(scan):
                    scan.add(finding)
                    scan.check_time()
                scan.check_time()
            except TimeoutError:
                failure = "ran out of time. Send a shorter text, or raise the time limit"
            except Exception as error:
                failure = f"failed with {type(error).__name__}"
            # Raised out here so that the cause, which may quote the text, is not attached.
            if failure:
                raise MaskingFailed(f"Nothing was sent: {recogniser.name} {failure}.")

    def _settle(self, text: str, findings: Sequence[Finding]) -> list[Finding]:
        hidden: Iterable[Finding] = [
            found for found in outside_kept(findings, self.policy) if found.kind not in self._kept
        ]
        if placeholders := [found.span() for found in self._placeholder.finditer(text)]:
            hidden = spare_placeholders(hidden, placeholders)
        return merge(text, hidden, self.policy)


def load_word_lists() -> None:
    """And the index of patterns. Otherwise the first text that needs them waits for that."""
    Detector(Policy()).detect("Rs 250.00 paid to Ravi Kumar from A/c XX1234", Context())
    cue_book()
