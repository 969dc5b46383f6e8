"""The names that apps give to a message's fields, as JSON keys or as column headings."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

# Where a record has several names for one field, the earlier name wins.
_NAMES = {
    "text": """text body message messagetext messagebody smstext smsbody content messagecontent
        msg sms nachricht mensaje mensagem texto texte""",
    "id": "id messageid msgid smsid",
    "sender": """sender senderid from address senderaddress originatingaddress number phonenumber
        phone fromnumber sendernumber mobile absender remitente remetente expediteur""",
    "address": "address number",
    "date": """receivedat datetime timestamp date messagedate received datereceived receiveddate
        receivedon receivedtime dateandtime timestampms datems sentat createdat datum fecha""",
    "time": "time messagetime uhrzeit hora heure",
    "contact": "contactname displayname sendername contact",
    "chat": "chatsession",
    "box": "msgbox type messagetype direction folder",
    "status": "status",
    "parts": "parts",
    "recipients": "recipientaddresses",
}
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SAYS_UTC = re.compile(r"(?<![a-z])(?:utc|gmt)[)\]]?\s*$", re.IGNORECASE)
_MAX_NAME_LENGTH = 80
_MAX_CACHED_KEYS = 100


def plain_name(heading: str) -> str:
    """A heading without case, accents, punctuation or a remark in brackets."""
    if len(heading) > _MAX_NAME_LENGTH:
        return ""
    bare = _REMARK.sub("", _SAYS_UTC.sub("", heading))
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", bare).casefold())


def says_utc(heading: str) -> bool:
    return _SAYS_UTC.search(heading) is not None


def message_fields(keys: tuple[str, ...]) -> Mapping[str, tuple[str, ...]]:
    """For each field that is present, the keys that may hold it, the best first."""
    if len(keys) > _MAX_CACHED_KEYS or max(map(len, keys), default=0) > _MAX_NAME_LENGTH:
        return _find_fields.__wrapped__(keys)
    return _find_fields(keys)


@lru_cache(maxsize=64)
def _find_fields(keys: tuple[str, ...]) -> Mapping[str, tuple[str, ...]]:
    # `_id` is a row number of the phone's database, which the next phone uses again.
    by_name = {plain_name(key): key for key in reversed(keys) if key.strip().lower() != "_id"}
    found = {
        field: tuple(by_name[name] for name in names.split() if name in by_name)
        for field, names in _NAMES.items()
    }
    return {field: keys for field, keys in found.items() if keys}
