"""People that one of the policy's name models finds."""

import threading
from collections.abc import Iterator

import regex

from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.findings import Finding
from coatcheck.masking.kinds import NAME_KINDS
from coatcheck.masking.name_models.loading import load_tagger
from coatcheck.masking.policy.rules import NameModel
from coatcheck.masking.recognizers.base import Recognizer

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
