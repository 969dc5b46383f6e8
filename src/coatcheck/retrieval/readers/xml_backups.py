"""The XML that SMS Backup & Restore writes."""

import re
from collections.abc import Iterator

from coatcheck.errors import InvalidInput
from coatcheck.retrieval.readers.decoding import TextFile
from coatcheck.retrieval.readers.problems import CUT_SHORT
from coatcheck.retrieval.readers.records import read_record
from coatcheck.retrieval.readers.rows import ReadOptions, Row, SkippedRow
from coatcheck.retrieval.readers.xml_tags import Tag, tags

# A message can begin with "<#>" or "<Bank>" too.
_XML_START = re.compile(
    r"""\s* < (?: [?!] | (?:smses|sms|html)\b | [\w:.-]+ (?: \s+[\w:.-]+=["'] | \s*/?>\s*< )
                | (?P<name>\w+)> .* </(?P=name)> )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_OTHER_ROOTS = {
    "calls": "This is a backup of calls. Import the backup of messages, sms-….xml.",
    "html": "This is a web page. If it holds a statement, save it from a spreadsheet as xlsx.",
    "table": "This is a web page. If it holds a statement, save it from a spreadsheet as xlsx.",
    "workbook": "This is an Excel 2003 XML workbook. Save it as xlsx or CSV.",
}
_NOT_A_BACKUP = "This XML is not from SMS Backup & Restore: it has no <smses>. Export it again."
_DAMAGED = "its XML is damaged, or far longer than a message"
_FROM_ADDRESS = "137"
_MAX_MMS_TAGS = 1_000


def is_xml(text: TextFile) -> bool:
    return _XML_START.match(text.head) is not None


def read_xml_backup(text: TextFile, options: ReadOptions) -> Iterator[Row]:
    _check_root(text)
    mms: list[Tag] = []
    is_closed, last_line = False, 1
    for tag in tags(text.chunks()):
        if mms and tag.name in ("sms", "mms", "/mms", "/smses"):
            yield _read_mms(mms, options)
            mms = []
        if tag.name == "sms":
            yield _read_sms(tag, options)
        elif tag.name == "mms" or (tag.name in ("part", "addr") and 0 < len(mms) < _MAX_MMS_TAGS):
            mms.append(tag)
        is_closed = tag.name == "/smses" or (tag.name == "smses" and "/>" in tag.source)
        last_line = tag.line
    if not is_closed:
        yield SkippedRow(f"after line {last_line}", CUT_SHORT)


def _check_root(text: TextFile) -> None:
    if "<!ENTITY" in text.head:
        raise InvalidInput("This XML declares entities, which no backup does. Export it again.")
    root = next((tag.name.lower() for tag in tags(iter([text.head]))), "")
    if root != "smses":
        raise InvalidInput(_OTHER_ROOTS.get(root, _NOT_A_BACKUP))


def _read_sms(tag: Tag, options: ReadOptions) -> Row:
    place, attributes = f"line {tag.line}", tag.attributes()
    if attributes is None:
        return SkippedRow(place, _DAMAGED)
    return read_record(attributes, place, options)


def _read_mms(mms: list[Tag], options: ReadOptions) -> Row:
    place = f"line {mms[0].line}"
    found: dict[str, list[dict[str, str]]] = {"mms": [], "part": [], "addr": []}
    for tag in mms:
        if (attributes := tag.attributes()) is None:
            return SkippedRow(place, _DAMAGED)
        found[tag.name].append(attributes)
    record: dict[str, object] = {**found["mms"][0], "parts": found["part"]}
    # In a group, the element's own address lists every member.
    for address in found["addr"]:
        if address.get("type") != _FROM_ADDRESS:
            record.setdefault("recipient_addresses", [address])
        elif record.get("msg_box") != "2":
            record["address"] = address.get("address")
    return read_record(record, place, options)
