"""Compiles an unchanged model with Cython. A build is slow, so it is kept."""

import hashlib
import importlib.util
import os
import shlex
import subprocess
import sysconfig

import Cython
from Cython.Compiler import Main, Options

from benches.baselines import give_globals
from benches.folders import BUILD

_COMPILE = [*shlex.split(os.environ.get("CC", "cc")), "-O3", "-DNDEBUG", "-fwrapv", "-shared", "-fPIC"]


def cythonized(path):
    recipe = repr((path.read_text(), Cython.__version__, _COMPILE))
    name = f"model_{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"
    library = BUILD / "cython" / (name + sysconfig.get_config_var("EXT_SUFFIX"))
    if not library.exists():
        _build(path, name, library)
    spec = importlib.util.spec_from_file_location(name, library)
    model = give_globals(importlib.util.module_from_spec(spec))
    spec.loader.exec_module(model)
    return model


def _build(path, name, library):
    library.parent.mkdir(parents=True, exist_ok=True)
    source, unfinished = library.with_suffix(".c"), library.with_suffix(".part")
    # A model uses globals that it is given, and never defines.
    Options.error_on_unknown_names = False
    result = Main.compile(str(path), full_module_name=name, output_file=str(source), language_level=3)
    assert not result.num_errors, f"Cython refused {path}"
    subprocess.run([*_COMPILE, "-I", sysconfig.get_path("include"), source, "-o", unfinished], check=True)
    unfinished.rename(library)
