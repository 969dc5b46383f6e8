"""Rules that give a question, or a file's name, a type of document and an audience."""

from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

import msgspec
import yaml

from coatcheck.errors import InvalidInput, SettingsError
from coatcheck.formats.documents.model import check_label
from coatcheck.retrieval.words import stems_of


class Route(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    doc_type: str
    audience: str | None = None


class QuestionRule(Route, frozen=True):
    words: tuple[str, ...]
    """Words or phrases, in any case and inflection."""


class FileRule(Route, frozen=True):
    names: tuple[str, ...]
    """Patterns such as `*refund*`, in any case."""


class Routing(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The first rule that matches decides."""

    default: Route
    questions: tuple[QuestionRule, ...] = ()
    files: tuple[FileRule, ...] = ()

    def for_question(self, question: str) -> Route:
        asked = _spaced(question)
        rules = (r for r in self.questions if any(_spaced(words) in asked for words in r.words))
        return next(rules, self.default)

    def for_file(self, name: str) -> Route:
        spellings = (name.casefold(), PurePosixPath(name).name.casefold())
        rules = (
            rule
            for rule in self.files
            if any(fnmatchcase(s, pattern.casefold()) for s in spellings for pattern in rule.names)
        )
        return next(rules, self.default)


def load_routing(path: Path) -> Routing:
    try:
        content = yaml.load(path.read_bytes(), yaml.BaseLoader)  # noqa: S506 - gives only strings
        routing = msgspec.convert(content, Routing)
        for route in (routing.default, *routing.questions, *routing.files):
            check_label("doc_type", route.doc_type)
            check_label("audience", route.audience)
        if not all(stems_of(words) for rule in routing.questions for words in rule.words):
            raise InvalidInput("Each of a rule's `words` must hold a letter or a digit.")
    except OSError as error:
        raise SettingsError(f"The routing file {path} cannot be read: {error.strerror}.") from None
    except (msgspec.ValidationError, InvalidInput) as error:
        raise SettingsError(f"The routing file {path} is wrong: {error}") from None
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise SettingsError(f"{path}{line}: not valid YAML.") from None
    return routing


def _spaced(text: str) -> str:
    return f" {' '.join(stems_of(text))} "
