PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# What `make bench` measures. Without a repository, it runs only the generated histories.
REPO ?= $(wildcard ../shared/histories/oneflow.bundle)
RANGES ?= $(if $(filter %/oneflow.bundle,$(REPO)),v0.3.3..v0.4.0 v0.3.2..v0.3.3)
CLIFF_CONFIG ?= $(wildcard ../shared/peers/cliff.toml)
BENCH := .bench/env/bin/python
FUZZ_SECONDS ?= 60

.PHONY: messages demo test lint lint-page docs screenshot lock fuzz bench bench-peers bench-tags bench-scale bench-install

demo: $(VENV)/.base
	@$(BIN)/python scripts/demo.py

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -n auto

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The review page's script and styles. .ci/install-tools installs both programs.
lint-page:
	.tools/page/node_modules/.bin/biome ci --error-on-warnings
	.tools/page/node_modules/.bin/tsc --project .

docs: $(VENV)/.base
	$(BIN)/python scripts/config_reference.py
	$(BIN)/python scripts/command_reference.py

# It needs chromium on PATH, and a font for Chinese.
screenshot: $(VENV)/.dev
	$(BIN)/python scripts/screenshot.py

messages: $(VENV)/.base
	$(BIN)/python scripts/messages.py

# What the action and the CI recipes install: the newest dependencies and build backend.
lock: $(VENV)/.base
	$(PIP) uv
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"], sep="\n")' | \
	  $(BIN)/uv pip compile pyproject.toml - --quiet --upgrade --universal --python-version 3.11 \
	  --generate-hashes --custom-compile-command 'make lock' --output-file requirements.lock

fuzz: $(VENV)/.test
	$(PIP) atheris
	$(BIN)/python -m scripts.fuzz $(FUZZ_SECONDS)
	$(BIN)/python -m scripts.fuzz growth

bench: $(if $(REPO),bench-peers) bench-tags bench-scale

bench-peers: bench-install
	$(BENCH) scripts/benchmark.py peers "$(REPO)" $(RANGES) $(CLIFF_CONFIG:%=--cliff-config %)

bench-tags: bench-install
	$(BENCH) scripts/benchmark.py tags .bench/histories $(CLIFF_CONFIG:%=--cliff-config %)

bench-scale: bench-install
	$(BENCH) scripts/benchmark.py scale .bench/histories
	$(BENCH) scripts/benchmark.py topics .bench/histories
	$(BENCH) scripts/benchmark.py review .bench/histories

# As users install it: an editable install starts more slowly.
bench-install:
	$(PYTHON) -m venv .bench/env
	$(BENCH) -m pip install --quiet --disable-pip-version-check . git-cliff playwright

$(VENV)/.base: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "relnotes needs Python 3.11 or later; run make PYTHON=python3.11")'
	@echo "Setting up $(VENV)" >&2
	@$(PYTHON) -m venv $(VENV)
	@$(PIP) -e .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: $(VENV)/.base
	$(PIP) -e '.[$*]'
	@touch $@
