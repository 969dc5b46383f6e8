"""The user's own Presidio recognisers."""

import logging
import pkgutil
from collections.abc import Iterator
from contextvars import ContextVar

from presidio_analyzer import EntityRecognizer, RemoteRecognizer, pattern_recognizer
from presidio_analyzer.predefined_recognizers import EmailRecognizer, SpacyRecognizer
from presidio_analyzer.predefined_recognizers.generic import iban_recognizer

from coatcheck.errors import SettingsError
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.policy.rules import UserRecognizer
from coatcheck.masking.recognizers.base import Recognizer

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
