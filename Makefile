# Each target sets up what it needs in .venv. Only Python packages are downloaded.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
	--constraints deploy/constraints.txt
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint install benchmark constraints

demo: install
	$(BIN)/gistmill demo

test: .venv/with-test
	$(BIN)/pytest --numprocesses 2 --dist loadscope

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

install: .venv/installed

# make benchmark KIND=speed DATA=folder [AREAS="topics pipeline"]
benchmark: .venv/with-benchmark
	$(BIN)/python -m benchmarks $(KIND) $(DATA) $(AREAS)

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group test --group lint pyproject.toml --output-file deploy/constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'uv>=0.14,<1'

.venv/installed: $(BIN)/uv pyproject.toml deploy/constraints.txt
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q src/gistmill flows tasks storage
	touch $@

.venv/with-%: .venv/installed
	$(INSTALL) --group $*
	touch $@
