"""What to do with each kind of value, and reading that from a policy file."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import regex
import yaml

from coatcheck.errors import SettingsError
from coatcheck.masking.detection.known_names import name_key, term_key
from coatcheck.masking.detection.scan import Profile
from coatcheck.masking.values import (
    BUILT_IN_KINDS,
    DATE,
    KIND_PATTERN,
    LITERAL,
    MONEY_KINDS,
    NAME_PARTS,
)


class Action(StrEnum):
    MASK = "mask"
    KEEP = "keep"
    REDACT = "redact"
    BLOCK = "block"


class ModelLibrary(StrEnum):
    SPACY = "spacy"
    HUGGING_FACE = "huggingface"


@dataclass(frozen=True)
class UserPattern:
    kind: str
    pattern: regex.Pattern[str]


@dataclass(frozen=True)
class UserRecognizer:
    """A Presidio recogniser, all of whose results are of one kind."""

    kind: str
    import_path: str
    origin: str
    """The file and line that name it, for the error if it cannot be loaded."""


@dataclass(frozen=True)
class NameModel:
    library: ModelLibrary
    name: str
    """A package or repository name, or a folder."""


class MediaRule(StrEnum):
    REFUSE = "refuse"
    NOTE = "note"
    ALLOW = "allow"


@dataclass(frozen=True)
class ProxyRules:
    profile: Profile = Profile.BALANCED
    instruction: bool = True
    """Whether the model is told about placeholders and formulas."""
    media: MediaRule = MediaRule.REFUSE
    """What becomes of content that cannot be read as text."""
    remote_tools: bool = False
    """Whether the address and credentials of an MCP server may go to the provider."""
    project: str | None = None
    """Chats are grounded in the owner's project of this name."""


@dataclass(frozen=True)
class FieldRules:
    """Columns, keys and paths such as `customer.tier`. Each is a tuple of `name_key`s."""

    mask: frozenset[tuple[str, ...]] = frozenset()
    keep: frozenset[tuple[str, ...]] = frozenset()

    def is_masked(self, path: Sequence[str]) -> bool | None:
        """None if no rule names it, or anything above it. Masking wins."""
        if not (self.mask or self.keep):
            return None
        keys = tuple(name_key(step).replace(" ", "") for step in path if step)
        parts = {keys[start:end] for end in range(len(keys) + 1) for start in range(end)}
        return True if parts & self.mask else False if parts & self.keep else None


@dataclass(frozen=True)
class Policy:
    actions: Mapping[str, Action] = field(default_factory=dict)
    link_hosts: frozenset[str] = frozenset()
    """Hosts whose links may hold restored values."""
    version: str = "default"
    """Changes whenever the policy does; audit records carry it."""
    always_mask: tuple[str, ...] = field(default=(), repr=False)
    never_mask: tuple[str, ...] = ()
    patterns: tuple[UserPattern, ...] = ()
    pattern_timeout: float = 1.0
    """Seconds that one of the user's patterns may spend on one text."""
    recognizers: tuple[UserRecognizer, ...] = ()
    name_models: tuple[NameModel, ...] = ()
    fields: FieldRules = FieldRules()
    proxy: ProxyRules = ProxyRules()
    original: "Policy | None" = field(default=None, repr=False)
    """As the operator wrote it, if an admin's terms have been added since."""

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The built-in kinds and the user's own."""
        return (
            BUILT_IN_KINDS
            | {pattern.kind for pattern in self.patterns}
            | {recognizer.kind for recognizer in self.recognizers}
        )

    @cached_property
    def never_mask_keys(self) -> frozenset[str]:
        return frozenset(map(term_key, self.never_mask))

    def action_for(self, kind: str) -> Action:
        return self.actions.get(kind, Action.KEEP if kind == DATE else Action.MASK)


# Reading a policy file. Whatever is wrong in it stops the start, with the line.
_NULL_TAG = "tag:yaml.org,2002:null"


@dataclass(frozen=True)
class Node:
    """Every scalar is read as the text it was typed as, so `no` and `007` stay what they are."""

    path: Path
    raw: yaml.Node | None

    @classmethod
    def read(cls, path: Path) -> "Node":
        try:
            return cls(path, yaml.compose(path.read_text(encoding="utf-8-sig"), yaml.SafeLoader))
        except OSError as error:
            raise SettingsError(f"Cannot read the policy {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise SettingsError(f"{path}: save the policy as UTF-8 text.") from None
        except (yaml.YAMLError, RecursionError) as error:
            # The parser's own message quotes the line, which may hold a private term.
            mark = getattr(error, "problem_mark", None)
            place = f"{path}, line {mark.line + 1}" if mark else str(path)
            raise SettingsError(
                f"{place}: this is not valid YAML. Check the indentation and the quotes; "
                "a regular expression goes in 'single quotes'."
            ) from None

    @property
    def origin(self) -> str:
        return f"{self.path}, line {self.raw.start_mark.line + 1 if self.raw else 1}"

    @property
    def is_empty(self) -> bool:
        return self.raw is None or self.raw.tag == _NULL_TAG

    def error(self, complaint: str) -> SettingsError:
        return SettingsError(f"{self.origin}: {complaint}")

    def text(self) -> str:
        if not isinstance(self.raw, yaml.ScalarNode) or not self.raw.value.strip():
            raise self.error("expected one word or phrase here.")
        return str(self.raw.value)

    def choice(self, choices: Collection[str], what: str) -> str:
        if self.text() not in choices:
            raise self.error(f"unknown {what}. Choose from: {', '.join(sorted(choices))}.")
        return self.text()

    def items(self) -> list["Node"]:
        if self.is_empty:
            return []
        if not isinstance(self.raw, yaml.SequenceNode):
            raise self.error("expected a list here, such as [one, two].")
        return [Node(self.path, item) for item in self.raw.value]

    def fields(self, names: Collection[str], what: str = "setting") -> dict[str, "Node"]:
        """The values of a mapping whose keys are among `names`, none of them twice."""
        if self.is_empty:
            return {}
        if not isinstance(self.raw, yaml.MappingNode):
            raise self.error("expected `name: value` pairs here.")
        found: dict[str, Node] = {}
        for raw_key, raw_value in self.raw.value:
            key = Node(self.path, raw_key)
            name = key.choice(names, what)
            if name in found:
                raise key.error(f"`{name}` is given twice. Keep one.")
            found[name] = Node(self.path, raw_value)
        return found

    def required(self, *names: str) -> list["Node"]:
        """The values of a mapping that has exactly these keys, in their order."""
        found = self.fields(names)
        for name in names:
            if name not in found:
                raise self.error(f"this entry needs `{name}`.")
        return [found[name] for name in names]


# Reading a policy file. Whatever is wrong in it stops the start, with the line.
_SETTINGS = (
    "actions",
    "always_mask",
    "never_mask",
    "patterns",
    "pattern_timeout",
    "recognizers",
    "name_models",
    "fields",
    "link_hosts",
    "proxy",
)
_HOST = regex.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*")
_IMPORT_PATH = regex.compile(r"\w+(?:\.\w+)+")
# These carry more than a span: an exact value, an escape, or leave to stay readable.
_RESERVED_KINDS = MONEY_KINDS | {LITERAL, DATE}
_MAX_PATTERN_TIMEOUT = 60


def load_policy(path: Path) -> Policy:
    """Raises `SettingsError`, naming the file and the line."""
    settings = defaultdict(lambda: Node(path, None), Node.read(path).fields(_SETTINGS))
    always_mask = tuple(map(_term, settings["always_mask"].items()))
    policy = Policy(
        always_mask=always_mask,
        never_mask=_never_mask(settings["never_mask"], always_mask),
        patterns=tuple(map(_pattern, settings["patterns"].items())),
        pattern_timeout=_timeout(settings["pattern_timeout"]),
        recognizers=tuple(map(_recognizer, settings["recognizers"].items())),
        name_models=tuple(map(_name_model, settings["name_models"].items())),
        link_hosts=frozenset(map(_host, settings["link_hosts"].items())),
        fields=_fields(settings["fields"]),
        proxy=_proxy(settings["proxy"]),
    )
    own = {entry.kind for entries in (policy.patterns, policy.recognizers) for entry in entries}
    kinds = policy.kinds.difference(NAME_PARTS, [LITERAL]) | own
    policy = replace(policy, actions=_actions(settings["actions"], kinds))
    return replace(policy, version=_digest(policy))


def _actions(node: Node, kinds: frozenset[str]) -> dict[str, Action]:
    return {
        kind: Action(action.choice(list(Action), "action"))
        for kind, action in node.fields(kinds, "kind").items()
    }


def _term(node: Node) -> str:
    if not name_key(node.text()):
        raise node.error("a term needs a letter or a digit. Use `patterns` for anything else.")
    return node.text().strip()


def _never_mask(node: Node, always_mask: tuple[str, ...]) -> tuple[str, ...]:
    always_keys = set(map(term_key, always_mask))
    for item in node.items():
        if term_key(_term(item)) in always_keys:
            raise item.error("this term is in `always_mask` too. Keep it in one list.")
    return tuple(map(_term, node.items()))


def _kind(node: Node) -> str:
    kind = node.text()
    if not regex.fullmatch(KIND_PATTERN, kind):
        raise node.error("a kind is 2 to 20 lower-case letters, such as `loan`.")
    if kind in _RESERVED_KINDS:
        raise node.error(f"only the built-in rules give the kind `{kind}`. Choose another name.")
    return kind


def _pattern(node: Node) -> UserPattern:
    kind, source = node.required("kind", "regex")
    try:
        pattern = regex.compile(source.text())
    except (regex.error, RecursionError, OverflowError):
        raise source.error("this regular expression does not compile.") from None
    if pattern.fullmatch(""):
        raise source.error("this regular expression matches empty text. Make a part required.")
    return UserPattern(_kind(kind), pattern)


def _timeout(node: Node) -> float:
    if node.is_empty:
        return Policy.pattern_timeout
    is_number = regex.fullmatch(r"[0-9]+(?:\.[0-9]+)?", node.text())
    if not is_number or not 0 < float(node.text()) <= _MAX_PATTERN_TIMEOUT:
        raise node.error(f"expected a number of seconds, above 0 and up to {_MAX_PATTERN_TIMEOUT}.")
    return float(node.text())


def _recognizer(node: Node) -> UserRecognizer:
    kind, import_path = node.required("kind", "class")
    if not _IMPORT_PATH.fullmatch(import_path.text()):
        raise import_path.error("expected an import path, such as `my_package.LoanRecognizer`.")
    return UserRecognizer(_kind(kind), import_path.text(), import_path.origin)


def _name_model(node: Node) -> NameModel:
    entry = node.fields(list(ModelLibrary), "model library")
    if len(entry) != 1:
        raise node.error("expected either `spacy: NAME` or `huggingface: NAME`.")
    [(library, name)] = entry.items()
    return NameModel(ModelLibrary(library), name.text())


def _fields(node: Node) -> FieldRules:
    given = node.fields(("mask", "keep"))
    return FieldRules(**{rule: frozenset(map(_path, its.items())) for rule, its in given.items()})


def _path(node: Node) -> tuple[str, ...]:
    steps = regex.sub(r"\[[*\d]*\]", "", node.text()).removeprefix("$").strip(".").split(".")
    if not all(map(name_key, steps)):
        raise node.error("expected a column's heading, a key, or a path such as `customer.tier`.")
    return tuple(name_key(step).replace(" ", "") for step in steps)


def _host(node: Node) -> str:
    host = node.text().lower()
    if not _HOST.fullmatch(host):
        raise node.error("expected a bare host name, such as `wiki.example.org`.")
    return host


def _proxy(node: Node) -> ProxyRules:
    given = node.fields(("profile", "instruction", "media", "remote_tools", "project"))

    def chosen(name: str, default: str, *others: str) -> str:
        return given[name].choice((default, *others), "choice") if name in given else default

    return ProxyRules(
        profile=Profile(chosen("profile", Profile.BALANCED, Profile.STRICT)),
        instruction=chosen("instruction", "on", "off") == "on",
        media=MediaRule(chosen("media", MediaRule.REFUSE, MediaRule.NOTE, MediaRule.ALLOW)),
        remote_tools=chosen("remote_tools", "refuse", "allow") == "allow",
        project=given["project"].text() if "project" in given else None,
    )


def _digest(policy: Policy) -> str:
    """Of the meaning, so that a new comment or a reordered list is not a new policy."""
    meaning = [
        sorted(policy.actions.items()),
        sorted(policy.always_mask),
        sorted(policy.never_mask),
        [(entry.kind, entry.pattern.pattern) for entry in policy.patterns],
        policy.pattern_timeout,
        [(entry.kind, entry.import_path) for entry in policy.recognizers],
        [(model.library, model.name) for model in policy.name_models],
        sorted(policy.link_hosts),
        astuple(policy.proxy),
        *([list(map(sorted, astuple(policy.fields)))] if policy.fields != FieldRules() else []),
    ]
    return hashlib.sha256(json.dumps(meaning).encode()).hexdigest()[:12]
