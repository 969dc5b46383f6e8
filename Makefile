PYTHON ?= python3
BIN := .venv/bin
# Many tests wait on a server, so three workers pay even on two cores.
PYTEST := $(BIN)/pytest -n 3 --dist worksteal

.PHONY: demo test check setup docs lock

demo: setup  ## Run the whole job on invented messages
	$(BIN)/coatcheck demo

test: .venv/.dev setup  ## Run the tests; then again on PostgreSQL, if it is installed with pgvector
	$(PYTEST) $(TEST_OPTIONS)
	$(PYTEST) --postgres

check: .venv/.dev  ## Style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

setup: .venv/.installed  ## Install, and fetch the models
	$(BIN)/coatcheck setup || echo "Going on without what could not be fetched."

docs: .venv/.installed  ## Write the command reference again
	$(BIN)/python scripts/write_commands.py

lock:  ## Lock the dependencies again; needs uv
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.lock
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate --group dev -c requirements.lock -o requirements-dev.lock

.venv/.installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Coatcheck needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-deps -r requirements.lock
	$(BIN)/pip install --no-deps -e .
	@touch $@

.venv/.dev: .venv/.installed requirements-dev.lock
	$(BIN)/pip install --no-deps -r requirements-dev.lock
	@touch $@
