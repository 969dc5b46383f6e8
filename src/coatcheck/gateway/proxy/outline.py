"""The one walk over a request, which leaves a slot wherever text must be masked."""

import base64
import json
import mimetypes
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from coatcheck.errors import Blocked, Cause, InvalidInput
from coatcheck.formats.decoding import decode_text
from coatcheck.formats.documents.extraction import extract_text
from coatcheck.gateway.dialects.protocol import KEYWORD, WORDS, is_field, is_setting
from coatcheck.gateway.dialects.shapes import (
    CACHE_MARKERS,
    MODEL,
    OTHERS,
    Cited,
    Dialect,
    File,
    Json,
    Leaf,
    Media,
    Refused,
    Shape,
    Signed,
)
from coatcheck.gateway.egress.outbound import Opaque, Structure, Verbatim, write_json
from coatcheck.gateway.proxy.passages import (
    Change,
    Edit,
    JsonKind,
    Passage,
    alias_edits,
    edits_in,
    edits_in_json,
)
from coatcheck.masking.policy import MediaRule, ProxyRules
from coatcheck.prompts.json_schema import Unions, unions_in, widened
from coatcheck.prompts.layout import Constant


@dataclass(eq=False, slots=True, repr=False)
class SignedBlock:
    signature: str
    tree: object = None


@dataclass(eq=False, slots=True, repr=False)
class Slot:
    text: str
    """As the client sent it. What the provider got is remembered under this."""
    leaf: Leaf = Leaf.TEXT
    key: str = ""
    """The name of an unknown field, which may say what its value is."""
    is_tree: bool = False
    """Whether the text is JSON that stands in the request as itself, and not in a string."""
    source: Callable[[], str] | None = None
    """Gives the text to mask, if that is not `text`. A replayed slot never calls it."""
    block: SignedBlock | None = None
    parent: str = ""
    """The field that holds that unknown one."""

    def edits(self, source: str, change: Change) -> list[Edit]:
        if self.leaf in (Leaf.OFFSET, Leaf.DOCUMENT_OFFSET):
            return []
        if self.leaf is Leaf.SIGNED:
            return change(Passage(source))
        if not self.is_tree:
            is_name = self.leaf is Leaf.NAME
            return alias_edits(source, change) if is_name else edits_in(source, self.key, change)
        kind = (
            JsonKind.SCHEMA if self.is_schema else JsonKind.SETTINGS if self.key else JsonKind.DATA
        )
        return edits_in_json(source, (self.parent, self.key), change, kind)

    @property
    def is_schema(self) -> bool:
        return self.leaf in (Leaf.TOOL_SCHEMA, Leaf.ANSWER_SCHEMA)


@dataclass(slots=True)
class Turn:
    """A message or an item, or all the fields that come before or after them."""

    is_models: bool = False
    slots: list[Slot] = field(default_factory=list)
    references: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    tree: dict[Any, Any] = field(default_factory=dict)
    """A tree for egress, but for its `Slot`s and `SignedBlock`s."""
    turns: list[Turn] = field(default_factory=list)
    """In reading order. The last holds the fields that are no part of the history."""
    handles: list[str] = field(default_factory=list)
    unmasked: list[str] = field(default_factory=list)
    tool_schemas: dict[str, Any] = field(default_factory=dict)
    answer_schema: Any = None
    answers_in_json: bool = False


_PDF = "application/pdf"
_DATA_URL = re.compile(r"data:(?P<type>[\w.+/-]{0,100})(?:;[\w=.-]{1,60}){0,4};base64,")
_TEXT_TYPE = re.compile(r"text/.*|application/(?:.*\+)?(?:json|xml|(?:x-)?yaml|x-ndjson|sql)")
# Mixed letters and digits, far longer than any key or token.
_BARE_BASE64 = re.compile(r"(?=.{0,999}[a-z])(?=.{0,999}[A-Z])[A-Za-z0-9+/]{4000,}+={0,2}")


def is_readable(file: File) -> bool:
    media_type = _media_type(file)
    return media_type == _PDF or _TEXT_TYPE.fullmatch(media_type) is not None


def text_of(file: File) -> str:
    prefix = _DATA_URL.match(file.data)
    try:
        data = base64.b64decode(
            "".join(file.data[prefix.end() if prefix else 0 :].split()), validate=True
        )
    except ValueError:
        raise InvalidInput("An attached file is not valid base64.") from None
    is_pdf = _media_type(file) == _PDF or data.startswith(b"%PDF-")
    text = extract_text(data, file.name) if is_pdf else decode_text(data)
    if not file.name:
        return text
    # With its suffix on, the last word of a name would be read as part of a host.
    name = PurePosixPath(file.name)
    return f"File: {name.stem} ({name.suffix[1:] or 'text'})\n\n{text}"


def is_encoded_media(text: str) -> bool:
    """Such as a screenshot inside a tool's result."""
    return bool(_DATA_URL.match(text) or _BARE_BASE64.fullmatch(text))


def handle_of(media: Json) -> str:
    """By which a provider's own image or file is known again. SDKs add nulls and cache markers."""
    return json.dumps(
        _without_nulls(media | dict.fromkeys(CACHE_MARKERS)), sort_keys=True, default=str
    )


def _without_nulls(node: Json) -> Json:
    return {
        name: _without_nulls(inner) if isinstance(inner, dict) else inner
        for name, inner in node.items()
        if inner is not None
    }


def _strict_schemas(request: Json) -> list[object]:
    tools = request.get("tools") if isinstance(request.get("tools"), list) else []
    strict = [tool for tool in tools or [] if isinstance(tool, dict) and tool.get("strict")]
    return [strict, request.get("output_config"), request.get("output_format")]


def refusal_of(what: str) -> Blocked:
    return Blocked(
        f"Nothing was sent: the request holds {what}, which cannot be masked. Leave it out, or "
        "set `proxy.media` in the policy to `note` or `allow`.",
        Cause.MEDIA,
    )


def note_for(what: str) -> str:
    return f"[Left out for privacy: {what}.]"


def _media_type(file: File) -> str:
    prefix = _DATA_URL.match(file.data)
    named = (prefix and prefix["type"]) or file.media_type
    if named and named != "application/octet-stream":
        return named.lower()
    return mimetypes.types_map.get(PurePosixPath(file.name).suffix.lower(), "")


# The one walk over a request. A string is scanned unless its position says why it need not be.
_OPAQUE = re.compile(r"[A-Za-z0-9_+/=.:|-]*")
# Shapes that take a list as one value.
_WHOLE = (
    *(Leaf.TEXT, Leaf.ARGUMENTS, Leaf.TOKENS, Leaf.CREDENTIAL),
    *(Leaf.TOOL_SCHEMA, Leaf.ANSWER_SCHEMA),
)


class RequestWalk:
    def __init__(
        self,
        rules: ProxyRules,
        pseudonym: Callable[[str], Opaque],
        decode_tokens: Callable[[list[int]], str],
        was_relayed: Callable[[str], bool],
    ) -> None:
        self._rules = rules
        self._pseudonym = pseudonym
        self._decode_tokens = decode_tokens
        self._was_relayed = was_relayed
        self._parent = ""
        self._unions: Unions | None = None
        self._outline = Outline()
        self._turn = Turn()
        self._block: SignedBlock | None = None

    def outline(self, request: Json, dialect: Dialect) -> Outline:
        """The request's `model` has been checked already."""
        before, history, after = Turn(), list[Turn](), Turn()
        if dialect.most_unions:
            self._unions = Unions(dialect.most_unions - unions_in(_strict_schemas(request)))
        walked: dict[str, tuple[object, object]] = {}
        for name in dict.fromkeys(
            name for name in (*dialect.preamble, *request) if name in request
        ):
            is_early = name in dialect.preamble or dialect.request.get(name) is Leaf.REFERENCE
            self._turn = before if is_early else after
            if name == "model":
                walked[name] = Structure(name), Structure(request[name])
            elif name == dialect.turns:
                walked[name] = Structure(name), self._history(request[name], dialect, history)
            else:
                walked[name] = self._field(name, request, dialect.request)
        self._outline.tree = dict(walked[name] for name in request)
        self._outline.turns = [before, *history, after]
        return self._outline

    def _history(self, node: Any, dialect: Dialect, history: list[Turn]) -> object:
        if isinstance(node, list):
            return [self._history(turn, dialect, history) for turn in node]
        self._turn = Turn(isinstance(node, dict) and dialect.is_models_turn(node))
        history.append(self._turn)
        return self._within(str(dialect.turns), node, dialect.request[str(dialect.turns)], {})

    def _field(self, name: str, node: Json, fields: Mapping[str, Shape]) -> tuple[object, object]:
        shape = fields.get(name)
        if isinstance(shape, Refused) and node[name]:
            raise InvalidInput(f"`{name}` is refused, because {shape.reason}.", Cause.UNSUPPORTED)
        if shape is not None:
            return Structure(name), self._within(name, node[name], shape, node)
        key, value = (
            Structure(name) if is_field(self._parent, name) else self._text(name),
            node[name],
        )
        if not isinstance(value, dict | list) and is_setting(self._parent, name, value):
            return key, Structure(value) if isinstance(value, str) else value
        if OTHERS in fields and isinstance(node[name], dict):
            return key, self._walk(node[name], fields[OTHERS], node)
        return key, self._text(node[name], key=name)

    def _within(self, name: str, node: Any, shape: Shape, parent: Json) -> object:
        above, self._parent = self._parent, name
        walked, self._parent = self._walk(node, shape, parent), above
        return walked

    def _walk(self, node: Any, shape: Shape, parent: Json) -> object:
        if node is None or isinstance(node, bool):
            return node
        if isinstance(node, list) and shape not in _WHOLE:
            return [self._walk(item, shape, parent) for item in node]
        if isinstance(shape, Leaf):
            return self._leaf(node, shape, parent)
        if callable(shape):
            return self._walk(node, shape(node), parent)
        return self._object(node, shape) if isinstance(node, dict) else self._text(node)

    def _object(self, node: Json, shape: Shape) -> object:
        match shape:
            case Mapping():
                return dict(self._field(name, node, shape) for name in node)
            case Cited(inner):
                return self._object(node, inner)
            case Signed(inner, signature):
                block = self._block = SignedBlock(str(node.get(signature)))
                block.tree, self._block = self._object(node, inner), None
                return block
            case Media():
                return self._media(node, shape)
        return self._text(node)

    def _leaf(self, node: Any, leaf: Leaf, parent: Json) -> object:
        match leaf:
            case Leaf.KEYWORD | Leaf.ANSWER_FORMAT:
                self._outline.answers_in_json |= leaf is Leaf.ANSWER_FORMAT and node != "text"
                return self._keyword(node)
            case Leaf.OPAQUE | Leaf.HANDLE | Leaf.REFERENCE:
                return self._opaque(node, leaf)
            case Leaf.MODEL if isinstance(node, str) and MODEL.fullmatch(node):
                return Structure(node)
            case Leaf.IDENTITY:
                return self._pseudonym(write_json(node))
            case Leaf.TOOL_SCHEMA | Leaf.ANSWER_SCHEMA:
                return self._schema(node, leaf, parent)
            case Leaf.TOKENS:
                return self._tokens(node)
            case Leaf.CREDENTIAL:
                return self._credential(node)
            case Leaf.OFFSET | Leaf.DOCUMENT_OFFSET if not isinstance(node, int):
                return self._text(node)
        return self._text(node, leaf)

    def _text(self, node: Any, leaf: Leaf = Leaf.TEXT, key: str = "") -> object:
        if node is None or isinstance(node, bool) or node in ([], {}):
            return node
        if node == "":
            return Structure()
        is_tree = not isinstance(node, str)
        return self._add(
            Slot(write_json(node) if is_tree else node, leaf, key, is_tree, parent=self._parent)
        )

    def _add(self, slot: Slot) -> Slot:
        slot.block = self._block
        self._turn.slots.append(slot)
        return slot

    def _keyword(self, node: Any) -> object:
        if isinstance(node, str) and (node in WORDS or KEYWORD.fullmatch(node)):
            return Structure(node)
        return node if isinstance(node, int | float | Verbatim) else self._text(node)

    def _opaque(self, node: Any, leaf: Leaf) -> object:
        if leaf is Leaf.REFERENCE:
            self._turn.references.append(str(node))
        elif leaf is Leaf.HANDLE:
            self._outline.handles.append(str(node))
        return (
            Opaque(node) if isinstance(node, str) and _OPAQUE.fullmatch(node) else self._text(node)
        )

    def _schema(self, node: Any, leaf: Leaf, parent: Json) -> object:
        if leaf is Leaf.ANSWER_SCHEMA:
            self._outline.answer_schema = node
        else:
            self._outline.tool_schemas.setdefault(str(parent.get("name")), node)
        is_strict = leaf is Leaf.ANSWER_SCHEMA or parent.get("strict")
        return self._text(widened(node, self._unions if is_strict else None), leaf)

    def _tokens(self, node: Any) -> object:
        if isinstance(node, str):
            return self._text(node)
        if not isinstance(node, list):
            raise InvalidInput("`input` must be text, token ids, or a list of either.")
        if node and all(type(item) is int for item in node):
            return self._text(self._decode_tokens(node))
        return [self._tokens(item) for item in node]

    def _credential(self, node: Any) -> object:
        if not self._rules.remote_tools:
            raise Blocked(
                "Nothing was sent: a remote tool's address and credentials work only unmasked. "
                "To send them, set `proxy.remote_tools` in the policy to `allow`."
            )
        return self._let_through(node, "an MCP server's address or credentials")

    def _media(self, node: Json, media: Media) -> object:
        if self._was_relayed(handle_of(node)):
            return Verbatim(Opaque(write_json(node)))
        file, text = media.file(node), None
        if file and is_readable(file):
            text = self._add(Slot(f"{file.name} {file.data}", source=lambda: text_of(file)))
        elif self._rules.media is MediaRule.ALLOW:
            return self._let_through(node, media.what)
        if not media.as_text or not (text or self._rules.media is MediaRule.NOTE):
            raise refusal_of(media.what)
        stand_in = media.as_text(text or Constant(note_for(media.what)))
        markers = (self._field(name, node, CACHE_MARKERS) for name in CACHE_MARKERS if name in node)
        return dict([*stand_in.items(), *markers])

    def _let_through(self, node: Any, what: str) -> Verbatim:
        self._outline.unmasked.append(what)
        return Verbatim(Opaque(write_json(node)))
