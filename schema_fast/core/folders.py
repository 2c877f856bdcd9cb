"""Where the package keeps what it can make again."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("SCHEMA_FAST_CACHE") or platformdirs.user_cache_path("schema-fast")).absolute()
