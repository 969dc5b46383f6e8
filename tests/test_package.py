import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NODES = [n for p in ROOT.glob("src/**/*.py") for n in ast.walk(ast.parse(p.read_text("utf-8")))]
# uvicorn and zoneinfo import these for us.
LOADED_BY_NAME = {"httptools", "uvloop", "tzdata"}


def test_every_dependency_is_imported():
    modules = [node.module for node in NODES if isinstance(node, ast.ImportFrom)]
    modules += [
        alias.name for node in NODES if isinstance(node, ast.Import) for alias in node.names
    ]
    providers = packages_distributions()
    used = {
        d.lower().replace("_", "-") for m in modules for d in providers.get(m.split(".")[0], [])
    }
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {re.match(r"[\w-]+", line)[0] for line in declared} - used == LOADED_BY_NAME


def test_a_class_name_means_one_thing():
    names = Counter(n.name for n in NODES if isinstance(n, ast.ClassDef) and n.name[0] != "_")
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("command", ["keys list", "ledger list", "audit list", "sources list"])
def test_a_command_that_scans_nothing_loads_no_scanner(command):
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
        "from coatcheck.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *command.split()], capture_output=True)
    assert done.returncode == 0
    assert {b"presidio_analyzer", b"spacy", b"onnxruntime", b"faiss", b"litestar"}.isdisjoint(
        done.stdout.split()
    )
