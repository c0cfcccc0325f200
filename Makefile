PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint docs

demo: .venv/.base
	@$(BIN)/python scripts/demo.py

test: .venv/.test
	$(BIN)/python -m pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.base
	$(BIN)/python scripts/config_reference.py

.venv/.base: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "relnotes needs Python 3.11 or later; run make PYTHON=python3.11")'
	@echo "Setting up .venv" >&2
	@$(PYTHON) -m venv .venv
	@$(PIP) -e .
	@touch $@

.venv/.test .venv/.dev: .venv/.%: .venv/.base
	$(PIP) -e '.[$*]'
	@touch $@
