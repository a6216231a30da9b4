# Each target sets up what it needs in .venv. The machine needs Python, make and a C++ compiler.
PYTHON ?= python3
VENV ?= .venv
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(max(os.cpu_count() or 2, 2), 8))')
BIN := $(VENV)/bin

.PHONY: demo test lint bench

demo: $(VENV)/installed
	"$(BIN)/unwarp" port examples/reduce.cu -o build/reduce-cpu
	"$(BIN)/unwarp" run examples/reduce.cu

# The tests find cmake on the PATH.
test: $(VENV)/installed-dev
	PATH="$$(cd "$(BIN)" && pwd):$$PATH" "$(BIN)/pytest" -n $(WORKERS) $(PYTEST_ARGS)

lint: $(VENV)/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

bench: $(VENV)/installed
	"$(BIN)/python" benchmarks/measure.py

$(BIN)/pip:
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	touch "$@"

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch "$(VENV)/installed" "$@"
