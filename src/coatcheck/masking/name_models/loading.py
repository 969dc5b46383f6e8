"""Loading the policy's name models from this machine, and fetching them in a step of its own."""

from collections.abc import Callable
from functools import cache

from coatcheck.errors import SettingsError
from coatcheck.masking.name_models import hugging_face, spacy_pipeline
from coatcheck.masking.policy.rules import ModelLibrary, NameModel, Policy

Tagger = Callable[[str], list[tuple[int, int]]]
"""Gives the start and end of each person in a text."""

_LIBRARIES = {ModelLibrary.SPACY: spacy_pipeline, ModelLibrary.HUGGING_FACE: hugging_face}


@cache
def load_tagger(model: NameModel) -> Tagger:
    """Never downloads. Raises `SettingsError` if the model is missing or cannot find people."""
    try:
        tagger: Tagger = _LIBRARIES[model.library].load(model.name)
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
            _LIBRARIES[model.library].fetch(model.name)
            load_tagger(model)
    return [model.name for model in policy.name_models]
