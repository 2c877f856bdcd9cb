import ast
import shutil

import pytest

from schema_fast.compiler.cache import Build
from schema_fast.compiler.tables import without_tables
from schema_fast.compiler.toolchain import BuildError, find_compiler
from schema_fast.core.actions import Action
from schema_fast.core.trace import Step, Trace
from schema_fast.engine.model import WorldModel

MODEL = "def step(grid, action, x, y):\n    return grid\n"


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMA_FAST_CACHE", str(tmp_path / "cache"))


def test_a_kernel_is_built_once():
    kernel = Build(MODEL).wait()
    again = Build(MODEL)
    assert again.is_ready()
    assert (again.wait(), again.seconds) == (kernel, 0)


def test_the_source_and_the_compiler_are_part_of_the_key(monkeypatch):
    kernels = {Build(MODEL).wait(), Build(MODEL + "# edited").wait()}
    monkeypatch.setenv("CXX", "c++ -O1")
    assert len(kernels | {Build(MODEL).wait()}) == 3


def test_rival_builds_end_with_one_kernel(tmp_path):
    builds = [Build(MODEL) for _ in range(3)]
    assert len({build.wait() for build in builds}) == 1
    assert len(list((tmp_path / "cache" / "kernels").iterdir())) == 1


def test_a_damaged_entry_is_built_again():
    Build(MODEL).wait().library.unlink()
    assert Build(MODEL).wait().library.exists()


def test_the_builder_runs_none_of_the_model(tmp_path):
    Build(f"open({str(tmp_path / 'ran')!r}, 'w')\n{MODEL}").wait()
    assert not (tmp_path / "ran").exists()


def test_a_failing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("CXX", "false")
    with pytest.raises(BuildError, match=f"the C\\+\\+ compiler {shutil.which('false')} failed"):
        Build(MODEL).wait()


def test_ziglang_stands_in_for_a_missing_compiler(tmp_path, monkeypatch):
    (package := tmp_path / "ziglang").mkdir()
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("CXX", raising=False)
    assert find_compiler() == [shutil.which("c++")]
    monkeypatch.setenv("PATH", "")
    assert find_compiler()[:3] == [str(package / "zig"), "c++", "-target"]


def test_tables_at_the_end_are_no_part_of_the_key():
    head = 'def step(grid, action, x, y):\n    grid[0][0] = COLOURS["lit"]\n    return grid\n'
    sources = [f'{head}\n# {colour}\nCOLOURS = {{\n    "lit": {colour},\n}}\n' for colour in (3, 4)]
    assert Build(sources[0]).wait() == Build(sources[1]).wait()
    blank = bytes(4096)
    trace = Trace(blank, steps=[Step(Action(1), b"\4" + blank[1:], 0)])
    for source, mismatches in zip(sources, ([0], []), strict=True):
        with WorldModel(source, engine="native") as model:
            assert model.backtest(trace).mismatches == mismatches


@pytest.mark.parametrize(
    "table", ["RULES = [step]", "RULES = {1: lambda: 2}", "SIZE = 5", "RULES = [1]\nx = 2"]
)
def test_code_and_constants_at_the_end_are_kept(table):
    assert without_tables(MODEL + table) == MODEL + table


def test_a_backslash_before_the_tables_does_not_join_them_to_the_code():
    kept = without_tables("A = 1\nB = A, \\\n\nRULES = [1]\n")
    assert ast.unparse(ast.parse(kept)) == "A = 1\nB = (A,)\nRULES = {}"
