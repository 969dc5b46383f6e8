"""What a record says, in a sentence for an auditor."""

from typing import Final

from coatcheck.audit.chain import Header
from coatcheck.errors import Cause
from coatcheck.plurals import counted

CAUSES: Final = {
    Cause.POLICY: "The policy blocks something that it held",
    Cause.MEDIA: "It held an image, a sound or a file that cannot be masked",
    Cause.MASKING: "Masking did not finish",
    Cause.SIZE: "It was too large",
    Cause.RATE: "The key was over its requests per minute",
    Cause.BUDGET: "The key had used its tokens for the month",
    Cause.MODEL: "The key may not use that model",
    Cause.PROVIDER: "No provider is set for that model",
    Cause.UNSUPPORTED: "It had a field that cannot be masked",
    Cause.INVALID: "It was not a valid request",
    Cause.ROUTE: "There is no such route",
    Cause.ROLE: "The key's role does not allow it",
    Cause.OWNER: "The key may not act for that owner",
    Cause.ORIGIN: "It came from another site, or under another host's name",
    Cause.UNKNOWN_KEY: "It had no key, or an unknown one",
    Cause.REVOKED: "The key was revoked",
    Cause.EXPIRED: "The key had expired",
    Cause.LOGIN: "Its login to the console had ended, or was not whole",
}
# A refusal of the first release has only its code.
_BY_CODE: Final = {
    "blocked_by_policy": Cause.POLICY,
    "masking_failed": Cause.MASKING,
    "too_large": Cause.SIZE,
}


def why_refused(header: Header) -> str:
    cause = header.get("cause") or _BY_CODE.get(header["reason"], Cause.INVALID)
    return CAUSES.get(cause, cause)


def in_words(header: Header) -> str | None:
    match header["type"]:
        case "refusal":
            times = f" ({header['count']:,} times)" if "count" in header else ""
            return f"{why_refused(header)}{times}."
        case "scan":
            return _scan(header)
        case "loss":
            return _loss(header)
        case "restore" if "numbers_from" in header:
            return f"The store is a restored copy. {_numbering(header)}"
        case "erasure" if not header["segments"]:
            return f"An erasure was completed ({header['reason']})."
        case "erasure":
            parts = counted(len(header["segments"]), "part")
            return f"{parts} of bodies erased ({header['reason']})."
        case "key":
            return " ".join(filter(None, (header.get("key"), header["change"]))) + "."
    return None


def _scan(header: Header) -> str:
    scanned = f"{counted(header['records'], 'request')} scanned"
    if header["first"] > 1:
        scanned += f", from record {header['first']:,} on"
    found = ", ".join(f"{count:,} {kind}" for kind, count in header["found"].items())
    if not found:
        return f"{scanned}: nothing got through."
    return f"{scanned}: in {header['leaking']:,}, something got through ({found})."


def _loss(header: Header) -> str:
    first, reached = header["sequence"], header["reached"]
    lost = "it lost commits"
    if reached >= first:  # The mark does not follow outcomes.
        lost = f"it lost at least {counted(reached - first + 1, 'record')}"
    how = "was restored from a backup" if header["restored"] else "went back in time"
    return f"The store {how}: {lost} after record {first - 1:,}. {_numbering(header)}"


def _numbering(header: Header) -> str:
    return f"New placeholders are numbered from {header['numbers_from']:,}."
