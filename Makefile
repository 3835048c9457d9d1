PYTHON ?= python3
BIN := .venv/bin
# uv lives apart from .venv, so that it can rebuild .venv with a supported Python.
UV := .uv/bin/uv

.PHONY: setup demo test pytest lint docs benchmark

setup: .venv/.synced

demo: setup
	$(BIN)/jdebench run experiment=demo
	@echo 'To use the jdebench command: source $(BIN)/activate'

# Linting uses one core, so it runs beside the tests.
test: setup
	$(MAKE) --no-print-directory -j2 lint pytest

# Each test process has a core of its own, on which further BLAS threads would only spin.
pytest: setup
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: setup
	$(BIN)/mkdocs serve

benchmark: setup
	$(BIN)/python -m benchmarks

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv

.venv/.synced: pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --frozen --all-extras
	touch $@
