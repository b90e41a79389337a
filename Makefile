# Each target first sets up what it needs, in $(VENV). Pass options on with ARGS: make play ARGS=--terminal

VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --quiet
IS_NEW_ENOUGH := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
LIST_EXTRA := -c 'import sys, tomllib; \
	print(*tomllib.load(sys.stdin.buffer)["project"]["optional-dependencies"][sys.argv[1]], sep="\n")'
PYTHON ?= $(shell for name in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$name $(IS_NEW_ENOUGH) 2>/dev/null && echo $$name && exit; done; echo python3)
CYTHON := $(wildcard ext/dsai/_core/*/*.pyx ext/dsai/_core/*/*.pxd)

SITE_TOOLS := $(CURDIR)/build/site-tools
IN_SITE_TOOLS := PATH="$(SITE_TOOLS)/bin:$$PATH"

.PHONY: help play site test-site test thorough lint lint-page browsers extras fuzz soak sanitize clean
.PRECIOUS: $(VENV)/extra-%.stamp

help:
	@sed -n 's/^\([a-z-]*\):.*## /make \1 - /p' Makefile

play: $(VENV)/core.stamp ## play a game against the computer
	@$(BIN)/dsai play $(ARGS)

test: $(VENV)/core.stamp $(VENV)/extra-test.stamp ## run the tests, on two cores
	$(BIN)/python -m pytest -n 2 --dist worksteal $(ARGS)

thorough: $(VENV)/core.stamp $(VENV)/extra-test.stamp ## test the rules and the bounds at length, on thousands of endings
	DSAI_THOROUGH=1 $(BIN)/python -m pytest tests/game tests/engines/test_bounds.py $(ARGS)

lint: $(VENV)/core.stamp $(VENV)/extra-dev.stamp ## check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" $(BIN)/cython-lint $(CYTHON)
	$(BIN)/mypy

lint-page: node_modules/.stamp ## check the page's layout and types; needs Node.js
	npx prettier --check --log-level warn dsai/web/static/js dsai/web/static/css
	npx tsc

# WebKit needs a display, which xvfb-run gives it on Linux.
browsers: $(VENV)/core.stamp $(VENV)/extra-test.stamp $(VENV)/extra-dev.stamp ## test the page at length, in three browsers
	$(shell command -v xvfb-run >/dev/null && echo xvfb-run -a) $(BIN)/python -m pytest -n 2 --dist loadfile tests/web/browsers $(ARGS)

site: $(SITE_TOOLS)/packages.stamp ## build the static site in build/site; needs micromamba
	$(IN_SITE_TOOLS) python site/build.py $(SITE_TOOLS)/node_modules/pyodide build/site-work build/site

test-site: site $(VENV)/core.stamp $(VENV)/extra-test.stamp $(VENV)/extra-dev.stamp ## play on that site in a browser, and measure it
	$(BIN)/python -m pytest -rP tests/web/site $(ARGS)

extras: $(patsubst %,$(VENV)/extra-%.stamp,test dev dask openspiel pettingzoo) ## install all that tests can use

fuzz: $(VENV)/core.stamp $(VENV)/extra-test.stamp ## fuzz the parsers for five minutes
	$(BIN)/python tests/fuzz/fuzzers.py --seconds 300 $(ARGS)

soak: $(VENV)/core.stamp $(VENV)/extra-test.stamp $(VENV)/extra-dev.stamp ## long runs: memory stays flat, and the page true
	$(BIN)/python tests/trust/soak.py $(ARGS)
	DSAI_THOROUGH=1 $(BIN)/python -m pytest -n 2 $(addprefix tests/web/browsers/,test_monkey.py whole_real_games.py)

sanitize: $(VENV)/core.stamp $(VENV)/extra-test.stamp $(VENV)/extra-dev.stamp ## test the core under sanitizers
	$(BIN)/python tests/trust/sanitize.py $(ARGS)

clean: ## remove what was compiled
	rm -rf build dist dsai/_core/*/*.so $(VENV)/core.stamp

node_modules/.stamp: package.json
	@npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

# Emscripten and Python must be the versions that this Pyodide was built with.
$(SITE_TOOLS)/tools.stamp:
	@command -v micromamba >/dev/null || { echo "The site is built with tools from conda-forge: install micromamba." >&2; exit 1; }
	@echo "Installing Emscripten and Pyodide in $(SITE_TOOLS)."
	@micromamba create -q -y -p $(SITE_TOOLS) -c conda-forge emscripten=4.0.9 python=3.13 pip actionlint
	@$(IN_SITE_TOOLS) npm install --prefix $(SITE_TOOLS) --no-package-lock --no-audit --no-fund --silent pyodide@0.29.5
	@touch $@

$(SITE_TOOLS)/packages.stamp: $(SITE_TOOLS)/tools.stamp site/requirements.txt
	@$(IN_SITE_TOOLS) python -m pip install --disable-pip-version-check --quiet --requirement site/requirements.txt
	@touch $@

$(VENV)/python.stamp:
	@$(PYTHON) $(IS_NEW_ENOUGH) 2>/dev/null || { \
		echo "dsai needs Python 3.11 or later, and $(PYTHON) is $$($(PYTHON) -V 2>/dev/null || echo missing or far older)."; \
		echo "Install a newer one, or name it: make PYTHON=/path/to/python3.11 $(MAKECMDGOALS)"; exit 1; } >&2
	@$(PYTHON) -c 'import os, sys, sysconfig; sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' \
		&& $(PYTHON) -m venv $(VENV) || { \
		echo "dsai needs Python's C headers and its venv module. On Debian: apt install python3-dev python3-venv"; \
		exit 1; } >&2
	@touch $@

# The folders are listed too, so that taking a source away also rebuilds.
$(VENV)/core.stamp: $(VENV)/python.stamp pyproject.toml setup.py $(wildcard ext/dsai/_core/* ext/dsai/_core/*/*)
	@echo "Compiling the engine and installing it in $(VENV). This takes a minute or two."
	@$(PIP) --editable .
	@touch $@

# `pip install .[extra]` would compile the core again, so install the extra's own list.
$(VENV)/extra-%.stamp: $(VENV)/python.stamp pyproject.toml
	@echo "Installing the $* extra."
	@$(BIN)/python $(LIST_EXTRA) $* < pyproject.toml > $(VENV)/extra-$*.txt
	@$(PIP) --requirement $(VENV)/extra-$*.txt
	@touch $@
