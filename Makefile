PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check setup

run: .venv/runs
	$(BIN)/rulehunt demo

# Compiled first, or under PYTHONDONTWRITEBYTECODE every process that a test starts would compile it anew.
test: setup
	$(BIN)/python -m compileall -q app engine rulehunt sandbox
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/tests

.venv/runs: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "rulehunt needs Python 3.11 or later: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/tests: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,dask]'
	touch $@
