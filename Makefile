PYTHON ?= python3
UV := build/uv/bin/uv
BIN := .venv/bin
CXX_SOURCES := $(shell find csrc -name '*.h' -o -name '*.cpp')

.PHONY: play test bench lint setup

play: setup
	$(BIN)/schema-fast play

test: setup
	$(BIN)/pytest -n auto

bench: setup
	$(BIN)/pytest benches --benchmark-columns=median --benchmark-sort=name

lint: setup
	$(UV) pip install --quiet --python $(BIN)/python -r pyproject.toml --extra lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(CXX_SOURCES)
	PATH="$(CURDIR)/$(BIN):$$PATH" cmake -S . -B build/strict -G Ninja -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
		-DPython_EXECUTABLE="$(CURDIR)/$(BIN)/python" -Dpybind11_DIR="$$($(BIN)/python -m pybind11 --cmakedir)"
	$(BIN)/cmake --build build/strict

setup: .venv/installed

# uv finds or fetches the Python that the games need, whichever one `python3` is.
$(UV):
	$(PYTHON) -m pip install --quiet --target build/uv 'uv>=0.9,<1'

$(BIN)/python: | $(UV)
	$(UV) venv --quiet .venv

.venv/installed: pyproject.toml CMakeLists.txt $(CXX_SOURCES) | $(UV) $(BIN)/python
	$(UV) pip install --python $(BIN)/python --reinstall-package schema-fast --editable '.[test]'
	touch $@
