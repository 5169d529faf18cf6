PYTHON ?= python3
BIN := .venv/bin
# uv is ten times as quick as pip, but does not read pip.conf: make INSTALL=".venv/bin/pip install"
INSTALL ?= $(BIN)/uv pip install --system-certs --python $(BIN)/python
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup

.PHONY: docs demo test test-slow lint

demo: .venv/installed
	$(BIN)/scoreline demo

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: .venv/installed
	$(BIN)/python -m scoreline.storage.schemas > docs/tables.md

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
