"""A run whose model has unknowns."""

from tests.harness.helpers import MODEL, rows, say

UNSURE = 'PACE = unknown("pace", [1, 0, 5])\n' + MODEL.replace("at + 1", "at + (1 if at < 1 else 1 + PACE)")


def test_a_run_stops_at_a_refuted_assignment_and_goes_on_with_the_next(sitting, folder):
    with sitting() as run:
        assert "the first assignment that fits: pace = 1" in say(run, "write_file", content=UNSURE)
        assert "pace: any of its 3 candidates" in say(run, "fit")
        assert "Experiment: 4 4." in say(run, "experiment", actions="4")
        report = say(run, "commit_actions", actions="4 4 4")
        assert "Dropped: 4" in report
        assert "The model is refuted" in report
        assert "Refitted to pace = 0. The model is certified." in report
        assert say(run, "run_python", code="model.PACE").strip() == "0"
    with sitting() as run:
        assert "allows 1 of 3 assignments" in say(run, "fit")
        assert "Only one theory is left" in say(run, "experiment")
        assert "4" in say(run, "search")
        assert "cleared" in say(run, "commit_actions", resume=True, expect="level_up")
    assert [row["assignment"]["pace"] for row in rows(folder, "model_fitted")] == [1, 0, 0]


def test_a_save_tells_why_the_unknowns_cannot_be_fitted(sitting):
    with sitting() as run:
        report = say(run, "write_file", content=f'{UNSURE}\nAGAIN = unknown("pace", [2])')
    assert "could not be fitted: world_model.py: the unknown 'pace' must have the same candidates" in report
