from contextlib import closing

import pytest

from schema_fast.engine.hypotheses.examiner import Examiner


@pytest.fixture(scope="package")
def examiners():
    with closing(Examiner("python")) as python, closing(Examiner("native")) as native:
        yield {"python": python, "native": native}
