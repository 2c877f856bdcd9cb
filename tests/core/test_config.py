from typing import Annotated, Literal

import pytest
from msgspec import Meta, Struct

from schema_fast.core.config import LARGEST_FILE, read_config
from schema_fast.core.errors import InputError


class Agent(Struct):
    effort: Literal["low", "high"] | None = None
    max_actions: Annotated[int, Meta(ge=0)] = 0


class Config(Struct):
    note: str
    agents: dict[str, str | Agent] = {}
    others: tuple[Agent, ...] = ()


def read(tmp_path, content):
    (path := tmp_path / "a.toml").write_bytes(content)
    return read_config(path, Config)


def test_a_file_saved_on_windows_reads_as_a_clean_one(tmp_path):
    text = 'note = """\né\nb"""\n[agents.x]\neffort = "low"\n'
    saved = text.replace("\n", "\r\n").encode("utf-8-sig")
    assert read(tmp_path, saved) == Config("é\nb", {"x": Agent("low")})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "it lacks the key `note`"),
        (b"note = ", "not valid TOML"),
        (b"note = '\xe9'", "not text in UTF-8"),
        (b"nte = ''", "no key `nte`: did you mean `note`"),
        (b"zzz = 1", "choose from note, agents, others"),
        (b"agents.x.max-actions = 1", "no key `agents.x.max-actions`: did you mean `max_actions`"),
        (b"agents.x.max_actions = '1'", "agents.x.max_actions: expected `int`, got `str`"),
        (b"agents.x.effort = 'High'", "agents.x.effort: 'High' is not a choice: did you mean `high`"),
        (b"others = [{}, {max_actions = -1}]", r"others\[1\].max_actions: expected `int` >= 0"),
        pytest.param(b"#" * (LARGEST_FILE + 1), "larger than 1 MB", id="large"),
    ],
)
def test_an_error_names_the_file_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"a\.toml.*{message}"):
        read(tmp_path, content)
