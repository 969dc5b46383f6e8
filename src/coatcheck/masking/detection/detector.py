"""The recognisers of a profile, run in order over a text."""

import time
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from coatcheck.errors import MaskingFailed, TooLarge
from coatcheck.masking.detection.context import Context, Profile
from coatcheck.masking.detection.echo import echoes
from coatcheck.masking.detection.lineup import line_up
from coatcheck.masking.detection.merging import merge, spare_placeholders
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.placeholders import exact_pattern
from coatcheck.masking.policy.rules import Action, Policy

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
        self._run_recognisers(scan)
        if plain.origins is None:
            return scan.findings
        return [
            Finding(*plain.original_span(start, end), kind, rule, money)
            for start, end, kind, rule, money in scan.findings
        ]

    def _run_recognisers(self, scan: Scan) -> None:
        for recogniser in self._lineups[scan.context.profile]:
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

    def _settle(self, text: str, findings: Iterable[Finding]) -> list[Finding]:
        hidden: Iterable[Finding] = [found for found in findings if found.kind not in self._kept]
        if placeholders := [found.span() for found in self._placeholder.finditer(text)]:
            hidden = spare_placeholders(hidden, placeholders)
        return merge(text, hidden, self.policy)


def load_word_lists() -> None:
    """And the index of patterns. Otherwise the first text that needs them waits for that."""
    Detector(Policy()).detect("Rs 250.00 paid to Ravi Kumar from A/c XX1234", Context())
