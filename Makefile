PYTHON ?= python3
BIN := .venv/bin

EXTRAS := --extra postgres --extra mysql --extra features --extra slurm
LOWEST ?= .venv/lowest
LOWEST_TESTS ?= tests

.PHONY: run test test-lowest lint

run: .venv/installed
	$(BIN)/simho tune

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --dist worksteal

# With the least version of each dependency that pyproject.toml allows. The test tools come
# second, and must leave those versions as they are.
test-lowest: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct -r pyproject.toml $(EXTRAS)
	$(BIN)/uv pip freeze --quiet --python $(LOWEST) > $(LOWEST)/versions.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) -c $(LOWEST)/versions.txt -e '.[dev]'
	$(LOWEST)/bin/python -m pytest $(LOWEST_TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e '.[dev]'
	touch $@ .venv/installed
