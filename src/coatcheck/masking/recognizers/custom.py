"""What the policy and the owner add: patterns, recognisers, terms, name models and known names."""

import logging
import pkgutil
import threading
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

import regex
from presidio_analyzer import EntityRecognizer, RemoteRecognizer, pattern_recognizer
from presidio_analyzer.predefined_recognizers import EmailRecognizer, SpacyRecognizer
from presidio_analyzer.predefined_recognizers.generic import iban_recognizer

from coatcheck.errors import SettingsError
from coatcheck.masking.detection.known_names import KnownNames, has_signs
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.name_models import load_tagger
from coatcheck.masking.policy import NameModel, UserPattern, UserRecognizer
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.values import NAME_KINDS, Finding


class PolicyPatternRecognizer(Recognizer):
    """A pattern that runs out of time raises `TimeoutError`, which refuses the request."""

    kinds = ()

    def __init__(self, entry: UserPattern, timeout_seconds: float) -> None:
        super().__init__()
        self.name = f"the policy's pattern for '{entry.kind}'"
        self.supported_entities = [entry.kind]
        self._entry = entry
        self._timeout_seconds = timeout_seconds

    def find(self, scan: Scan) -> Iterator[Finding]:
        kind = self._entry.kind
        # Listed first, so that the time limit counts the pattern's own work alone.
        for match in list(self._entry.pattern.finditer(scan.text, timeout=self._timeout_seconds)):
            start, end = match.span("value" if match.groupdict().get("value") else 0)
            if start < end:
                yield Finding(start, end, kind, f"policy.pattern.{kind}")


_UNSUITABLE = {
    RemoteRecognizer: "would send unmasked text to another machine",
    EmailRecognizer: "downloads a list while it runs, and emails are found without it",
    SpacyRecognizer: "needs a language model, which belongs under `name_models`",
}
_is_scanning = ContextVar("is_scanning", default=False)


class _RefusingLog(logging.LoggerAdapter[logging.Logger]):
    """Presidio logs a pattern that timed out and carries on, and one error quotes the text.

    During our scans such a line raises instead, whatever the log level, and is never written.
    """

    def log(self, level: int, msg: object, *args: object, **kwargs: object) -> None:
        if not _is_scanning.get():
            super().log(level, msg, *args, **kwargs)  # type: ignore[arg-type]
        elif level >= logging.WARNING:
            raise TimeoutError if "timed out" in str(msg) else RuntimeError


class PolicyRecognizer(Recognizer):
    """Every result counts, however low its score: a doubt is a reason to mask."""

    kinds = ()

    def __init__(self, entry: UserRecognizer) -> None:
        super().__init__()
        self.name = entry.import_path.rpartition(".")[2]
        self.supported_entities = [entry.kind]
        self._kind = entry.kind
        self._theirs = _instantiate(entry)
        for module in (pattern_recognizer, iban_recognizer):
            vars(module)["logger"] = _RefusingLog(logging.getLogger("presidio-analyzer"))

    def find(self, scan: Scan) -> Iterator[Finding]:
        token = _is_scanning.set(True)
        try:
            results = self._theirs.analyze(scan.text, self._theirs.supported_entities, None)  # type: ignore[arg-type]
        finally:
            _is_scanning.reset(token)
        for result in results or ():
            yield Finding(result.start, result.end, self._kind, f"policy.recognizer.{self.name}")


def _instantiate(entry: UserRecognizer) -> EntityRecognizer:
    try:
        found = pkgutil.resolve_name(entry.import_path)
        if not (isinstance(found, type) and issubclass(found, EntityRecognizer)):
            raise SettingsError(f"{entry.origin}: this is not a Presidio `EntityRecognizer` class.")
        for unsuitable, reason in _UNSUITABLE.items():
            if issubclass(found, unsuitable):
                raise SettingsError(f"{entry.origin}: this recogniser {reason}. Remove it.")
        return found()  # type: ignore[call-arg]
    except SettingsError:
        raise
    except Exception as error:
        raise SettingsError(
            f"{entry.origin}: cannot load {entry.import_path} ({type(error).__name__}). Its "
            "package must be installed beside Coatcheck, and the class must take no arguments."
        ) from None


class _TermRecognizer(Recognizer):
    kinds = ("term",)

    def __init__(self, terms: Iterable[str]) -> None:
        super().__init__()
        self._terms, signed = KnownNames(), []
        for term in terms:
            if has_signs(term):
                signed.append(r"\s+".join(map(regex.escape, term.split())))
            else:
                self._terms.add(term, "term")
        self._signed = signed and regex.compile(
            rf"(?i)(?<!\p{{L}})(?:{'|'.join(sorted(signed, key=len, reverse=True))})(?![\p{{L}}+#])"
        )

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        yield from ((start, end) for start, end, _ in self._terms.find(text))
        yield from (match.span() for match in self._signed.finditer(text)) if self._signed else ()


class AlwaysMaskRecognizer(_TermRecognizer):
    def find(self, scan: Scan) -> Iterator[Finding]:
        for start, end in self._spans(scan.text):
            yield Finding(start, end, "term", "policy.always_mask")


class NeverMaskRecognizer(_TermRecognizer):
    """Withdraws what earlier recognisers found within a term.

    A longer value that holds the term, such as an email address, is still masked whole, and so is
    a password that happens to be the term.
    """

    def find(self, scan: Scan) -> Iterable[Finding]:
        spared = bytearray(len(scan.text))
        for start, end in self._spans(scan.text):
            # A term such as a phone number may be written with a sign before its first digit.
            start -= scan.text.endswith(("+", "("), 0, start)
            spared[start:end] = b"\x01" * (end - start)
            scan.keep(start, end)
        scan.findings[:] = [
            found
            for found in scan.findings
            if found.kind == "secret" or spared.find(0, found.start, found.end) >= 0
        ]
        return ()


# Windows overlap by more than any name is long, so each name stands whole in one of them.
WINDOW = 1500
_OVERLAP = 200
_REST_OF_WORD = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{M}]{0,40}"
_WORD_BEFORE = regex.compile(f"(?r){_REST_OF_WORD}")
_WORD_AFTER = regex.compile(_REST_OF_WORD)
_NAME = regex.compile(r"\p{L}[^\0]*(?<=[\p{L}\p{M}])(?<!'s?)")
# Neither library promises that a model can be shared between threads, and models are shared.
_LOCK = threading.Lock()


class ModelledPeopleRecognizer(Recognizer):
    kinds = ("person",)

    def __init__(self, model: NameModel) -> None:
        super().__init__()
        self.name = f"the name model '{model.name}'"
        self._rule = f"model.{model.library}"
        self._tag = load_tagger(model)

    def find(self, scan: Scan) -> Iterator[Finding]:
        open_text = _open_text(scan)
        for offset in range(0, max(len(scan.text) - _OVERLAP, 1), WINDOW - _OVERLAP):
            scan.check_time()
            # A lone surrogate would stop a tokenizer.
            window = scan.text[offset : offset + WINDOW].encode(errors="replace").decode()
            with _LOCK:
                spans = self._tag(window)
            for start, end in spans:
                whole_words = _whole_words(open_text, offset + start, offset + end)
                for name in _NAME.finditer(open_text, *whole_words):
                    yield Finding(*name.span(), "person", self._rule)


def _open_text(scan: Scan) -> str:
    """A model may lengthen a name, but any other value keeps its kind and its extent."""
    characters = list(scan.free_text())
    for found in scan.findings:
        if found.kind in NAME_KINDS:
            characters[found.start : found.end] = scan.text[found.start : found.end]
    return "".join(characters)


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """A model that reads pieces of words may label only some pieces of a name."""
    before, after = _WORD_BEFORE.match(text, 0, start), _WORD_AFTER.match(text, end)
    return before.start() if before else start, after.end() if after else end


# A secret is known by its first letters and digits alone.
_REST_OF_SECRET = regex.compile(r"[A-Za-z0-9]*[!$%^*=]*")


class KnownNameRecognizer(Recognizer):
    kinds = ("receiver", "sender", "person")

    def find(self, scan: Scan) -> Iterator[Finding]:
        if scan.context.names:
            for start, end, kind in scan.context.names.find(scan.text):
                if kind == "secret" and (rest := _REST_OF_SECRET.match(scan.text, end)):
                    end = rest.end()
                # A cue may have shown the direction of this payment. Merging prefers the earlier
                # of two equal findings, so that kind stays.
                yield Finding(start, end, kind, "known_name")
