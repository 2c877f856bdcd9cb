import base64
import json
import lzma
from pathlib import Path

import pytest

import schema_fast
from schema_fast import InputError, export, score, verify
from schema_fast.harness.events import LlmReplied, Notice
from schema_fast.lab.scoring.redaction import Redactor
from tests.harness.helpers import MODEL, rows, say
from tests.support.corpus import ALL_GAMES

PRIVATE = {
    "of-the-environment": "it said of-the-environment!",
    "sk-ant-api03-Zx81": "x-api-key sk-ant-api03-Zx81kkkkkkkkkkkkkkkkkkk was refused",
    "AIzaSy": "GET /v1?key=AIzaSyA1234567890123456789012345678901234",
    "0f8fad5b": "the scorecard 0f8fad5b-d9cb-469f-a165-70867728950e",
    "hunter2": "https://me:hunter2@example.org/ and then, Authorization: Bearer hunter2hunter2",
    "cookie-of-the-service": "it sent cookie-of-the-service",
    "from-a-dotenv-7": "printed from-a-dotenv-7",
    "zelda": "Zelda asked; write to zelda.h@example.org",
    "ganon": 'File "/home/ganon/my work/a.py", line 3\\n/Users/ganon/x and ganon\'s C:\\Users\\ganon\\a',
    "second-of-its-kind": "it said second-of-its-kind",
    "gpu7": "cannot reach http://gpu7.corp.example:8000/v1",
    "hyrule": "see **/srv/hyrule/a**, >/srv/hyrule/b, /1data/hyrule/c, /данные/hyrule or /a/My Work/hyrule",
    "cluster9": "PATH=/usr/bin:/scratch/cluster9/bin, ~/cluster9/x or file:///mnt/cluster9/y",
}


def test_the_copy_keeps_nothing_private_and_still_scores_verifies_and_reports(
    won, sitting, tmp_path, monkeypatch
):
    monkeypatch.setenv("SOME_API_KEY", "of-the-environment")
    monkeypatch.setenv("SOME_API_KEY_2", "second-of-its-kind")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://gpu7.corp.example:8000/v1")
    monkeypatch.setenv("USER", "zelda")
    text = "\n".join([*PRIVATE.values(), f"in {won}/workspace/notes.md, under {Path.home()}"])
    with sitting() as run:
        say(run, "write_file", content=f"{MODEL}\n# By zelda, in {tmp_path}\n")
        say(run, "write_file", path="zelda.md", content=text)
        run.log.append(Notice(text))
        run.log.append(Notice("/data/my own work/hyrule"))
        message = {
            "parts": [{"content": text, "args": {"api_key": "plainword"}}],
            "provider_url": "http://box",
        }
        run.log.append(LlmReplied(text, 1, 1, message=message))
    (won / "online.json").write_text(
        json.dumps({"play": None, "cookies": [{"value": "cookie-of-the-service"}]})
    )
    (won / "workspace/.env").write_text("MY_TOKEN=from-a-dotenv-7")
    (won / "workspace/packed.xz").write_bytes(lzma.compress(text.encode()))
    (won / "workspace/link.txt").symlink_to(won / "online.json")
    before = (won / "events.jsonl").read_bytes()

    result = export(won)
    copy = Path(result.out)
    published = "\n".join(f"{name}\n{(copy / name).read_text()}" for name in result.files).lower()
    private = [*PRIVATE, "plainword", "http://box", str(tmp_path), f"{Path.home()}"]
    assert [each for each in private if each.lower() in published] == []
    assert result.left_out == ["online.json", "workspace/.env", "workspace/link.txt", "workspace/packed.xz"]
    assert "in notes.md, under <path>" in published
    assert (won / "events.jsonl").read_bytes() == before
    assert (score(copy).score, verify(copy).verified) == (score(won).score, True)
    assert len(score([won, copy]).games[0].runs) == 1
    version = rows(copy, "model_installed")[0]["version"]
    assert (copy / f"models/{version}.py").read_text() == (copy / "workspace/world_model.py").read_text()
    assert "By someone" in (copy / f"models/{version}.py").read_text()
    assert schema_fast.report(copy).page.is_file()
    with pytest.raises(InputError, match="exists already"):
        export(won)


def test_models_and_views_of_grids_are_left_as_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("USER", "max")
    packed = base64.b64encode(lzma.compress(bytes(range(256)) * 9)).decode()
    texts = [game.model.read_text() for game in ALL_GAMES.values()]
    texts += [
        f"A = '{packed}'",
        "3x3 blue(9) ###/..#/..# or ../#./.#, a /b, 1/2/3, ~3/step and https://example.org/a/b",
    ]
    texts += ['DOOR_KEY = "0b0b0bbb0000"; next_token = tokens1[0]; secret = find_secret(grid); b = a@m.T']
    redactor = Redactor(tmp_path)
    for text in texts:
        redactor.learn(text)
        assert redactor.clean(text) == redactor.clean_code(text) == text


def test_a_model_loses_its_secrets_and_keeps_its_code(won):
    code = "def f(n, size, rot, v, tile_at_0):\r\n    start_token = tile_at_0  # é\r\n"
    code += "    return (n /size//2), rot@v.real, start_token\r\n"
    private = (
        'A = f"é{1}", "/srv/ann/a"  # /srv/ann/b\nB = {"password": "onlyletters"}\nB["api_key"] = "abcdefghi"'
    )
    public = 'A = f"é{1}", "<path>"  # <path>\nB = {"password": "<key>"}\nB["api_key"] = "<key>"'
    (won / "workspace/rival.py").write_bytes(f"\ufeff{code}{private}".encode())
    (won / "workspace/broken.py").write_text("see /srv/ann/c for")
    copy = Path(export(won).out) / "workspace"
    assert (copy / "rival.py").read_bytes().decode() == f"\ufeff{code}{public}"
    assert (copy / "broken.py").read_text() == "see <path> for"
