import pytest

from schema_fast import SearchOptions
from schema_fast.engine.search import driver
from schema_fast.lab.sweep import long_search
from tests.support.small_models import START, load

ENDLESS = """
def predict(state, grid, action, x, y):
    return grid, {}, {"path": state.get("path", 0) * 3 + action}
"""


def test_a_search_that_is_cut_short_goes_on_with_the_time_that_is_left(tmp_path, monkeypatch):
    def write_and_die(path, content):
        path.write_bytes(content)
        raise KeyboardInterrupt

    monkeypatch.setattr(driver, "_LEAST_SECONDS_UNSAVED", 0)
    monkeypatch.setattr(driver, "_TURN_SECONDS", 0.4)
    monkeypatch.setattr(long_search, "_LEAST_SECONDS", 0.01)
    options, stem = SearchOptions(strategy="bfs", seconds=0.6), tmp_path / "searches" / "one"
    with load(ENDLESS, engine="python") as model, monkeypatch.context() as patch:
        patch.setattr(long_search, "write_whole", write_and_die)
        with pytest.raises(KeyboardInterrupt):
            long_search.search_with_checkpoint(model, START, options, stem)
    with load(ENDLESS, engine="python") as model:
        search, asked = model.search, []
        model.search = lambda trace, rest, **more: asked.append(rest.seconds) or search(trace, rest, **more)
        report = long_search.search_with_checkpoint(model, START, options, stem)
    assert report.resumed
    assert asked[0] <= 0.2
    assert not list(stem.parent.iterdir())
