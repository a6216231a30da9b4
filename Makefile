# Each target sets up what it needs in .venv. The machine needs Python, make and a C++ compiler.
PYTHON ?= python3
VENV ?= .venv
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(max(os.cpu_count() or 2, 2), 8))')
BIN := $(VENV)/bin

.PHONY: demo test lint bench bench-tools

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

# Ported kernels against OpenCL CPU runtimes. BENCH_ARGS=--help lists the options.
bench: $(VENV)/installed-bench
	"$(BIN)/python" -m benchmarks.peers $(BENCH_ARGS)

# What unwarp's own commands cost. These need no peer.
bench-tools: $(VENV)/installed
	@for script in benchmarks/*.py; do echo "$$script"; "$(BIN)/python" "$$script" || exit; done

$(BIN)/pip:
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	touch "$@"

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch "$(VENV)/installed" "$@"

$(VENV)/installed-bench: pyproject.toml | $(BIN)/pip
	@test "$$(uname -sm)" = "Linux x86_64" || { \
	  echo "make bench needs x86-64 Linux, for Intel's OpenCL runtime; make bench-tools does not." >&2; \
	  exit 1; }
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[bench]"
	touch "$(VENV)/installed" "$@"
