"""YAML values that remember their line, so that every complaint can name it."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from coatcheck.errors import SettingsError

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
