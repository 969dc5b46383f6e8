"""Loading the policy's name models from this machine, and fetching them in a step of its own."""

import importlib
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import spacy

from coatcheck.errors import SettingsError
from coatcheck.masking.policy import ModelLibrary, NameModel, Policy

_PERSON = re.compile(
    r"""
    (?:[BIELSU]-)?
    (?:per|pers|person|prs|ps|patient | (?:pers|first|last|middle|given|family|sur|full)?_?name)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_person(label: str) -> bool:
    return _PERSON.fullmatch(label) is not None


def require_person_label(model_name: str, labels: Iterable[str]) -> None:
    """A model without one would run, find nobody, and look as if it protected."""
    if not any(map(is_person, labels)):
        raise SettingsError(
            f"The name model '{model_name}' has no label for people, such as PERSON or PER. "
            "Choose a named-entity model."
        )


_LONGEST_INPUT = 512
_OVERLAP_TOKENS = 32


def load_hugging_face(name: str) -> Callable[[str], list[tuple[int, int]]]:
    _require_libraries(name)
    import transformers  # Optional, and slow to import.

    # Given a folder, the library has no reason to call its hub.
    folder = name if Path(name).is_dir() else _cached_folder(name)
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    require_person_label(name, model.config.id2label.values())
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.model_max_length = min(tokenizer.model_max_length, _LONGEST_INPUT)
    # Without a stride, whatever does not fit the model is silently left unread.
    classify = transformers.pipeline(
        "token-classification",
        model=model,
        tokenizer=tokenizer,
        aggregation_strategy="simple",
        stride=_OVERLAP_TOKENS,
    )

    def tag(text: str) -> list[tuple[int, int]]:
        return [
            (one["start"], one["end"]) for one in classify(text) if is_person(one["entity_group"])
        ]

    return tag


def fetch_hugging_face(name: str) -> None:
    _require_libraries(name)
    import transformers

    try:
        transformers.AutoTokenizer.from_pretrained(name)
        transformers.AutoModelForTokenClassification.from_pretrained(name)
    except Exception as error:
        raise SettingsError(
            f"Could not download the model '{name}' ({type(error).__name__}). Check the name "
            "and the network, or give the path of a folder that holds it."
        ) from None


def _cached_folder(name: str) -> str:
    """Looks at the disk alone. Asking for a download of local files only still calls the hub."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    if not isinstance(config, str):
        raise FileNotFoundError(name)
    return str(Path(config).parent)


def _require_libraries(name: str) -> None:
    if not (find_spec("transformers") and find_spec("torch")):
        raise SettingsError(
            f"The name model '{name}' needs more packages: pip install '.[transformers]' in a "
            "clone, then run `coatcheck setup`."
        )


_FETCH_TIMEOUT_SECONDS = 1800


def load_spacy(name: str) -> Callable[[str], list[tuple[int, int]]]:
    pipeline = spacy.load(name, exclude=["parser", "lemmatizer"])
    labels = (label for labels in pipeline.pipe_labels.values() for label in labels)
    require_person_label(name, labels)

    def tag(text: str) -> list[tuple[int, int]]:
        # Outside a memory zone, the pipeline would keep every word that it has ever seen.
        with pipeline.memory_zone():
            entities = pipeline(text).ents
            return [(one.start_char, one.end_char) for one in entities if is_person(one.label_)]

    return tag


def fetch_spacy(name: str) -> None:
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


Tagger = Callable[[str], list[tuple[int, int]]]
"""Gives the start and end of each person in a text."""

_LOADERS = {ModelLibrary.SPACY: load_spacy, ModelLibrary.HUGGING_FACE: load_hugging_face}
_FETCHERS = {ModelLibrary.SPACY: fetch_spacy, ModelLibrary.HUGGING_FACE: fetch_hugging_face}


@cache
def load_tagger(model: NameModel) -> Tagger:
    """Never downloads. Raises `SettingsError` if the model is missing or cannot find people."""
    try:
        tagger: Tagger = _LOADERS[model.library](model.name)
    except SettingsError:
        raise
    except Exception as error:
        raise SettingsError(
            f"The policy's name model '{model.name}' is missing or damaged "
            f"({type(error).__name__}). Run `coatcheck setup`, or remove it from `name_models`."
        ) from None
    return tagger


def fetch_name_models(policy: Policy) -> list[str]:
    """Download each model that does not load yet, and return the names of all that are ready."""
    for model in policy.name_models:
        try:
            load_tagger(model)
        except SettingsError:
            _FETCHERS[model.library](model.name)
            load_tagger(model)
    return [model.name for model in policy.name_models]
