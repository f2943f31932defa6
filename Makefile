PYTHON ?= python3
BIN := .venv/bin
# The editable install is a tree of links, so it is redone whenever a folder gains or loses a file.
FOLDERS := $(shell find app agents delivery reports history streams analysis config -type d -not -name __pycache__)
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt \
	--compile-bytecode --reinstall-package hotvent --editable

.PHONY: demo test setup lint docs bench pins
# Every target shares one .venv.
.NOTPARALLEL:

demo: .venv/installed
	@$(BIN)/hotvent demo

test: lint
	scripts/system-programs
	$(BIN)/pytest -n 4 --dist loadfile

setup: .venv/installed-dev

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: setup
	$(BIN)/python -m scripts.reference

bench: setup .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

pins: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate \
		--python-version 3.11 pyproject.toml --output-file constraints.txt

$(BIN)/uv:
	@scripts/new-venv "$(PYTHON)"

.venv/installed: pyproject.toml constraints.txt $(FOLDERS) | $(BIN)/uv
	@echo "Installing Hotvent in .venv" >&2
	@$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt $(FOLDERS) | $(BIN)/uv
	@echo "Installing Hotvent and its $* tools in .venv" >&2
	@$(INSTALL) '.[$*]'
	@touch $@ .venv/installed
