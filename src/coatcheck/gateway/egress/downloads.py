"""The one download that `coatcheck setup` makes itself. It carries no data of anyone's."""

import aiohttp
import anyio

from coatcheck.errors import SettingsError
from coatcheck.gateway.egress.connections import open_session, proxy_for
from coatcheck.prompts.tokens import VOCABULARY_URL, is_vocabulary, read_vocabulary, vocabulary_path

_TIMEOUT_SECONDS = 15


def fetch_vocabulary() -> None:
    """tiktoken would fetch it on first use, with no time-out."""
    if read_vocabulary():
        return
    try:
        content = anyio.run(_download, VOCABULARY_URL)
    except (aiohttp.ClientError, OSError) as error:
        raise SettingsError(f"its host cannot be reached ({type(error).__name__})") from None
    if not is_vocabulary(content):
        raise SettingsError("the download is not the expected file")
    vocabulary_path().parent.mkdir(parents=True, exist_ok=True)
    vocabulary_path().write_bytes(content)


async def _download(url: str) -> bytes:
    async with open_session(_TIMEOUT_SECONDS) as session:
        response = await session.get(url, proxy=proxy_for(url), raise_for_status=True)
        return await response.read()
