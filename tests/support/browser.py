"""Headless Chromium, kept off the network."""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

_QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (program and find_spec("playwright")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("this needs chromium on the path, and the package's `browser` extra")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_QUIET)
