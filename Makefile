PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test check

run: $(VENV)/.installed
	$(BIN)/geotext serve $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses=3 --dist=loadfile --no-loadscope-reorder $(ARGS)

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "geotext needs Python 3.14: make PYTHON=/path/to/python3.14")'
	$(PYTHON) -m venv $(VENV)

# The bytecode of the libraries' own tests would take about 90 MB.
$(VENV)/.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --no-compile --editable .
	-$(BIN)/python -m compileall -qq -j 0 -x '/tests?/|/pip/' $(VENV)/lib
	@touch $@

$(VENV)/.installed-dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --editable '.[dev]'
	@touch $@ $(VENV)/.installed
