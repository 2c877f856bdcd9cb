import pytest

from schema_fast.core.errors import InputError
from schema_fast.games.catalogue import find_game
from tests.games.helpers import write_game


@pytest.fixture
def games(tmp_path):
    write_game(tmp_path, "aaaa", date_downloaded="2026-01-01T00:00:00+00:00", baseline_actions=[3, 4])
    write_game(tmp_path, "bbbb", date_downloaded="2026-02-01T00:00:00+00:00")
    write_game(tmp_path, "cccc", date_downloaded="2026-02-01T00:00:00+00:00")
    return write_game(tmp_path, "0000")


@pytest.mark.parametrize("below", ["", "environment_files", "environment_files/walk"])
def test_a_bare_name_means_the_latest_download_and_then_the_first_id(games, below):
    assert find_game("walk", games / below).id == "walk-bbbb"


def test_a_full_id_picks_its_version_and_baselines(games):
    listing = find_game("walk-aaaa", games)
    assert (listing.id, listing.baselines) == ("walk-aaaa", (3, 4))


@pytest.mark.parametrize(
    ("name", "message"), [("wal", "no game wal: .* holds walk-0000, walk-aaaa"), (None, "name the game")]
)
def test_an_unknown_game_is_answered_with_the_known_ones(games, name, message):
    with pytest.raises(InputError, match=message):
        find_game(name, games)


def test_damaged_metadata_is_named_and_spoils_no_other_game(games):
    (games / "environment_files/walk/aaaa/metadata.json").write_text("{")
    assert find_game("walk", games).id == "walk-bbbb"
    with pytest.raises(InputError, match=r"cannot read .*aaaa/metadata\.json"):
        find_game("walk-aaaa", games)


def test_a_missing_folder(tmp_path):
    with pytest.raises(InputError, match="no folder of games"):
        find_game("walk", tmp_path / "nowhere")


def test_a_real_game_needs_its_folder():
    with pytest.raises(InputError, match=r"not a bundled game .*--games"):
        find_game("ls20")
