"""The one walk over a reply, or over one event of its stream."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from coatcheck.gateway.dialects.shapes import OTHERS, Cited, Json, Leaf, Shape, Signed
from coatcheck.gateway.egress.outbound import write_json
from coatcheck.gateway.flows.proxy.transcript import Transcript
from coatcheck.gateway.flows.proxy.wire import read_json
from coatcheck.masking.placeholders import PLACEHOLDER


class Place(NamedTuple):
    """What the nodes further up have said."""

    tool: str = ""
    cited_text: str = ""
    document: object = None


def restore(node: Any, shape: Shape, transcript: Transcript, place: Place) -> Any:
    """Objects are changed in place."""
    if isinstance(node, list) and shape not in (Leaf.TEXT, Leaf.ARGUMENTS, Leaf.OPAQUE):
        return [restore(item, shape, transcript, place) for item in node]
    if isinstance(shape, Leaf):
        return _leaf(node, shape, transcript, place)
    if callable(shape):
        return restore(node, shape(node), transcript, place)
    if not isinstance(node, dict):
        return _text(node, Leaf.TEXT, transcript, place)
    match shape:
        case Cited(inner, field):
            return restore(node, inner, transcript, place._replace(cited_text=str(node.get(field))))
        case Signed(inner):
            return restore(node, inner, transcript, place)
        case Mapping():
            return _fields(node, shape, transcript, place)
    return node


def _fields(node: Json, fields: Mapping[str, Shape], transcript: Transcript, place: Place) -> Json:
    if isinstance(name := node.get("name"), str):
        place = place._replace(tool=name)
    index = node.get("document_index")
    if isinstance(index, int) and 0 <= index < len(transcript.sent.documents):
        place = place._replace(document=transcript.sent.documents[index])
    for name, inner in node.items():
        shape = fields.get(name, fields.get(OTHERS, Leaf.TEXT))
        if shape is Leaf.ECHO:
            node[name] = transcript.sent.request.get(name, None if type(inner) is str else inner)
        else:
            node[name] = restore(inner, shape, transcript, place)
    return node


def _leaf(node: Any, leaf: Leaf, transcript: Transcript, place: Place) -> Any:
    match leaf, node:
        case Leaf.HANDLE | Leaf.REFERENCE, str() if node:
            transcript.handles.add(node)
        case Leaf.NAME, str():
            return transcript.sent.aliases.get(node, node)
        case Leaf.OFFSET, int():
            moved = len(transcript.restore(place.cited_text[:node], Leaf.ANSWER))
            return _moved(node, moved, transcript) if place.cited_text else node
        case Leaf.DOCUMENT_OFFSET, int() if isinstance(place.document, str):
            values = transcript.sent.values
            before = PLACEHOLDER.sub(
                lambda m: values[m[0]].text if m[0] in values else m[0], place.document[:node]
            )
            return _moved(node, len(before), transcript)
        case Leaf.TEXT | Leaf.ANSWER | Leaf.CODE | Leaf.ARGUMENTS | Leaf.SIGNED, _:
            return _text(node, leaf, transcript, place)
    return node


def _moved(offset: int, moved: int, transcript: Transcript) -> int:
    transcript.note(str(offset), str(moved), is_tree=True)
    return moved


def _text(node: Any, leaf: Leaf, transcript: Transcript, place: Place) -> Any:
    if not node or not isinstance(node, str | dict | list):
        return node
    tool = place.tool if leaf is Leaf.ARGUMENTS else ""
    if isinstance(node, str):
        restored = transcript.restore(node, leaf, tool)
        transcript.note(node, restored)
        return restored
    masked = write_json(node)
    restored = transcript.restore(masked, Leaf.ARGUMENTS, tool) if tool or "#" in masked else masked
    transcript.note(masked, restored, is_tree=True)
    return read_json(restored)
