import shutil

import pytest

from tests.report.samples import play_the_corridor


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    return play_the_corridor(tmp_path_factory.mktemp("played"))


@pytest.fixture
def run(played, tmp_path):
    """A copy, which a test may change."""
    return shutil.copytree(played, tmp_path / "run")
