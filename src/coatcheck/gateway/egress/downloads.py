"""The one download that `coatcheck setup` makes itself. It carries no data of anyone's."""

import httpx

from coatcheck.errors import SettingsError
from coatcheck.prompts.tokens import VOCABULARY_URL, is_vocabulary, read_vocabulary, vocabulary_path

_TIMEOUT_SECONDS = 15


def fetch_vocabulary() -> None:
    """tiktoken would fetch it on first use, with no time-out."""
    if read_vocabulary():
        return
    try:
        content = httpx.get(VOCABULARY_URL, timeout=_TIMEOUT_SECONDS).raise_for_status().content
    except httpx.HTTPError as error:
        raise SettingsError(f"its host cannot be reached ({type(error).__name__})") from None
    if not is_vocabulary(content):
        raise SettingsError("the download is not the expected file")
    vocabulary_path().parent.mkdir(parents=True, exist_ok=True)
    vocabulary_path().write_bytes(content)
