PYTHON ?= python3
BIN := .venv/bin
# tests/conftest.py forms the groups and their order.
PYTEST := -m pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder
# uv installs several times faster than pip, but does not read which index pip is set to use.
INSTALL := index=$${PIP_INDEX_URL:-$$($(BIN)/python -m pip config get global.index-url 2>/dev/null)}; \
	$(BIN)/uv pip install --quiet --python $(BIN)/python $${index:+--default-index $$index} --compile-bytecode \
	--constraint constraints.txt --editable

.PHONY: install demo test test-all test-floors lint bench bench-all spark
.DEFAULT_GOAL := demo

install: .venv/installed

demo: .venv/installed
	$(BIN)/churn demo --logs --workspace churn-demo

test: .venv/with-dev
	$(BIN)/python $(PYTEST) -m 'not slow'

test-all: test .venv/with-spark
	$(BIN)/python $(PYTEST) -m slow

# The oldest releases that pyproject.toml allows, beside the newest of all else.
test-floors: .venv/with-dev
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .venv/floors
	$(BIN)/uv pip compile --quiet --python .venv/floors --resolution lowest-direct --no-deps pyproject.toml > .venv/floors.txt
	$(BIN)/uv pip install --quiet --python .venv/floors --compile-bytecode --constraint .venv/floors.txt --editable '.[dev]'
	.venv/floors/bin/python $(PYTEST) -m 'not slow'

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# DATA may name the folder of the public files.
bench: .venv/with-dev
	$(BIN)/python -m benchmarks $(DATA)

bench-all: bench .venv/with-spark
	$(BIN)/python -m benchmarks --large

spark: .venv/with-spark

# Without bytecode Prefect starts several times slower. uv compiles what it installs, but not the checkout.
.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv. The first time takes about a minute."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'
	@$(INSTALL) .
	$(BIN)/python -m compileall -q c45core flows
	touch $@

.venv/with-%: .venv/installed
	@echo "Installing the extra '$*'."
	@$(INSTALL) '.[$*]'
	touch $@
