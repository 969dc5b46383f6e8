"""A message's id in a path. It is the caller's own, so it may hold any character."""

from urllib.parse import unquote

from litestar.params import FromPath
from litestar.types import Scope

# Only for the schema, which would call the id a URI. Read it with `id_after`.
RoutedId = FromPath[str]


def id_after(prefix: str, scope: Scope) -> str:
    """From the raw path: the router folds `//` and drops a last `/`, which gives another id."""
    return unquote(scope["raw_path"].decode("latin-1").partition(prefix)[2])
