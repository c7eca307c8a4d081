PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SUITES ?= bookworm trixie

.PHONY: run test lint test-system bench soak fuzz docs

run: $(VENV)/.has-run
	$(BIN)/hanoi-pi emulate $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-system: $(VENV)/.has-test
	SUITES="$(SUITES)" $(BIN)/pytest -m system tests/system $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hanoi-pi needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
