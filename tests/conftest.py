import os
from pathlib import Path

# Kernels are keyed by everything that shapes them, so test runs can share a cache, apart from the user's.
os.environ["SCHEMA_FAST_CACHE"] = str(Path(__file__).parent.parent / "build" / "test-cache")
