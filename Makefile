PYTHON ?= python3
BIN := .venv/bin
SUBPACKAGES := agents analysis config delivery history reports streams
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt

.PHONY: demo test setup lint docs bench pins
# Every target shares one .venv.
.NOTPARALLEL:

demo: .venv/installed
	@$(BIN)/hotvent demo

test: export PYTHONDONTWRITEBYTECODE :=
test:
	scripts/system-programs & $(MAKE) lint; status=$$?; wait; exit $$status
	$(BIN)/pytest -n 4 --dist loadfile --no-loadscope-reorder

setup: .venv/installed-dev

# mypy and import-linter read a package from one folder, so they are given one made of links.
lint: setup
	@rm -rf .venv/links && mkdir -p .venv/links/hotvent
	@ln -s $(addprefix ../../../,$(wildcard app/*) $(SUBPACKAGES)) .venv/links/hotvent
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=.venv/links $(BIN)/lint-imports --no-logo

docs: setup
	$(BIN)/python -m scripts.reference

bench: setup .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

pins: | $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --all-extras --no-header --no-annotate \
		--python-version 3.11 pyproject.toml --output-file constraints.txt

$(BIN)/uv:
	@scripts/new-venv "$(PYTHON)"

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing Hotvent in .venv" >&2
	@$(INSTALL) --compile-bytecode --editable .
	@$(BIN)/python -m compileall -q app $(SUBPACKAGES)
	@touch $@

.venv/installed-%: .venv/installed
	@echo "Installing the $* tools in .venv" >&2
	@$(INSTALL) --editable '.[$*]'
	@touch $@
