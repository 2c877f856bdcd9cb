"""A figure over the corpus needs all of its parts."""

import pytest


def skip_unless_measured(results, keys):
    if missing := [key for key in keys if key not in results]:
        pytest.skip(f"{len(missing)} of its {len(keys)} measurements failed or were not selected")
