PYTHON ?= python3
BIN := .venv/bin
# The editable install is a tree of links, so it is redone whenever a folder gains or loses a file.
FOLDERS := $(shell find app agents streams analysis config -type d -not -name __pycache__)
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt
EDITABLE := --reinstall-package hotvent --config-settings-package hotvent:editable_mode=strict --editable

.PHONY: demo test setup lint pins

demo: .venv/installed
	@$(BIN)/hotvent demo

test: lint
	scripts/system-programs
	$(BIN)/pytest -n 2 --dist loadfile

setup: .venv/installed-dev

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate \
		--python-version 3.11 pyproject.toml --output-file constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: $(BIN)/uv pyproject.toml constraints.txt $(FOLDERS)
	$(INSTALL) $(EDITABLE) .
	@touch $@

.venv/installed-dev: $(BIN)/uv pyproject.toml constraints.txt $(FOLDERS)
	$(INSTALL) $(EDITABLE) '.[dev]'
	@touch $@ .venv/installed
