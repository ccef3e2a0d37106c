# Each target sets up what it needs in .venv. Only Python packages are downloaded.
BIN := .venv/bin
VERSION := $(file < .python-version)
supported = $(filter $(VERSION),$(shell $(1) -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null))
PYTHON ?= $(firstword $(foreach name,python3 python$(VERSION),$(if $(call supported,$(name)),$(name))))
NEEDED := gistmill needs Python $(VERSION). Install it, or name it: make PYTHON=/path/to/python$(VERSION)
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
	$(BIN)/uv pip compile --quiet --universal --upgrade --python $(BIN)/python --no-header --no-annotate \
		--no-emit-package gensim --group test --group lint pyproject.toml --output-file deploy/constraints.txt

# An environment whose Python is unsupported, or gone, is made again.
ifeq ($(call supported,$(BIN)/python),)
CLEAR := --clear
.PHONY: $(BIN)/uv
endif

$(BIN)/uv:
	$(if $(and $(PYTHON),$(call supported,$(PYTHON))),,$(error $(NEEDED)))
	$(PYTHON) -m venv $(CLEAR) .venv
	$(BIN)/pip install --quiet 'uv>=0.14,<1'

.venv/installed: $(BIN)/uv pyproject.toml deploy/constraints.txt
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q src/gistmill flows tasks storage
	touch $@

.venv/with-%: .venv/installed
	$(INSTALL) --group $*
	touch $@
