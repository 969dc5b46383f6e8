"""Any spaCy pipeline that labels people."""

import importlib
import subprocess
import sys
from collections.abc import Callable

import spacy

from coatcheck.errors import SettingsError
from coatcheck.masking.name_models.labels import is_person, require_person_label

_FETCH_TIMEOUT_SECONDS = 1800


def load(name: str) -> Callable[[str], list[tuple[int, int]]]:
    pipeline = spacy.load(name, exclude=["parser", "lemmatizer"])
    labels = (label for labels in pipeline.pipe_labels.values() for label in labels)
    require_person_label(name, labels)

    def tag(text: str) -> list[tuple[int, int]]:
        # Outside a memory zone, the pipeline would keep every word that it has ever seen.
        with pipeline.memory_zone():
            entities = pipeline(text).ents
            return [(one.start_char, one.end_char) for one in entities if is_person(one.label_)]

    return tag


def fetch(name: str) -> None:
    """spaCy's own command, which installs the pipeline as a package. Its progress is shown."""
    if not name.isidentifier():
        raise SettingsError(f"The folder '{name}' holds no spaCy pipeline that labels people.")
    command = [sys.executable, "-m", "spacy", "download", name]
    try:
        subprocess.run(command, stdout=sys.__stderr__, check=True, timeout=_FETCH_TIMEOUT_SECONDS)  # noqa: S603
    except subprocess.SubprocessError:
        raise SettingsError(
            f"Could not download the spaCy pipeline '{name}'. Check the name and the network, "
            "or install its package yourself."
        ) from None
    importlib.invalidate_caches()
