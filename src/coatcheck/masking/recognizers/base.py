"""What every recogniser shares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from presidio_analyzer import EntityRecognizer, RecognizerResult

from coatcheck.masking.detection.context import Context
from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding


class Recognizer(EntityRecognizer, ABC):
    """A Presidio recogniser that can also see what earlier ones found, and report exact money."""

    kinds: ClassVar[tuple[str, ...]]
    name: str
    """What an error calls it: the class's name, unless it stands for something of the user's."""

    def __init_subclass__(cls) -> None:
        # Presidio finds its own recognisers by class name among all subclasses, so it would take
        # our `DateRecognizer` for its own.
        cls.__name__ = f"Coatcheck{cls.__name__}"

    def __init__(self) -> None:
        super().__init__(supported_entities=list(self.kinds), name=type(self).__qualname__)

    @abstractmethod
    def find(self, scan: Scan) -> Iterable[Finding]:
        """Each finding is added to the scan as it is yielded."""

    def load(self) -> None:
        """Presidio's hook for loading a model; patterns and word lists need none."""

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: object = None
    ) -> list[RecognizerResult]:
        """Presidio's entry point, for use in an `AnalyzerEngine` of your own."""
        plain = normalise(text)
        scan = Scan(plain.text, Context())
        for finding in self.find(scan):
            scan.add(finding)
        return [
            RecognizerResult(
                found.kind, *plain.original_span(found.start, found.end), self.MAX_SCORE
            )
            for found in scan.findings
            if found.kind in entities
        ]
