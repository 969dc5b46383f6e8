"""Any Hugging Face token classifier that labels people."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from coatcheck.errors import SettingsError
from coatcheck.masking.name_models.labels import is_person, require_person_label

_LONGEST_INPUT = 512
_OVERLAP_TOKENS = 32


def load(name: str) -> Callable[[str], list[tuple[int, int]]]:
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


def fetch(name: str) -> None:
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
            f"The name model '{name}' needs more packages: pip install 'coatcheck[transformers]', "
            "then run `coatcheck setup`."
        )
