PYTHON ?= python3
EXAMPLES ?= 100
BENCHES ?= benches
UV := build/uv/bin/uv
BIN := .venv/bin
CXX_SOURCES := $(shell find csrc -name '*.h' -o -name '*.cpp')

.PHONY: play test test-slow bench fuzz lint setup

play: setup
	$(BIN)/schema-fast play

test: setup
	$(BIN)/pytest -n auto -m 'not slow'

test-slow: setup
	$(UV) pip install --quiet --python $(BIN)/python -r pyproject.toml --extra browser
	$(BIN)/pytest -n auto -m slow

bench: setup
	$(UV) pip install --quiet --python $(BIN)/python -r pyproject.toml --extra bench --extra browser
	$(BIN)/pytest $(BENCHES) -ra --benchmark-columns=median --benchmark-sort=name

# The sanitized runtime gets an environment of its own. Kernels are left plain, as each would take minutes to build.
fuzz: | $(UV)
	$(UV) venv --quiet --allow-existing build/fuzz
	$(UV) pip install --python build/fuzz/bin/python --reinstall-package schema-fast --editable '.[test]' \
		-C build-dir=build/sanitized -C install.strip=false -C cmake.define.SCHEMA_FAST_SANITIZE=ON
	SCHEMA_FAST_FUZZ_EXAMPLES=$(EXAMPLES) ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$(foreach library,asan ubsan stdc++,$(shell $(CXX) -print-file-name=lib$(library).so))" \
		build/fuzz/bin/pytest -n auto --capture=sys tests/compiler tests/engine/test_corpus.py tests/engine/test_repeats.py \
		tests/engine/test_states.py tests/engine/test_threads.py tests/engine/test_protocol.py \
		tests/core/test_damaged_traces.py tests/hypotheses tests/search/test_gauges.py \
		tests/search/test_hooks.py tests/search/test_shortcuts.py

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
