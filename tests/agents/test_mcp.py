"""The MCP server, through the real client."""

import base64
import os

import anyio
from mcp import Client, StdioServerParameters

from schema_fast.harness.tools import TOOLS
from tests.games.helpers import write_game
from tests.harness.helpers import MODEL, rows
from tests.support import command


def session(script, *arguments, mode="auto"):
    server = StdioServerParameters(
        command=command.COMMAND, args=["mcp", *map(str, arguments)], env=dict(os.environ)
    )

    async def main():
        async with Client(server, mode=mode) as client:
            await script(client)

    anyio.run(main)


def test_a_game_is_won_over_two_sittings(tmp_path):
    games, folder, heard = write_game(tmp_path / "games", baseline_actions=[3, 3]), tmp_path / "run", []

    async def say(client, name, **arguments):
        result = await client.call_tool(name, arguments)
        heard.append(result.content[0].text)
        return result

    async def first(client):
        assert "world_model.py" in client.instructions
        await say(client, "read_file", path="guide.md")
        assert client.instructions.endswith(heard.pop())
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools.keys() == TOOLS.keys()
        assert tools["simulate"].input_schema["required"] == ["actions"]
        picture = (await say(client, "observe", png=True)).content[1]
        assert (picture.mime_type, base64.b64decode(picture.data)[:4]) == ("image/png", b"\x89PNG")
        assert (await say(client, "commit_actions", actions="0")).is_error
        assert "restarts the whole game" in heard[-1]
        await say(client, "write_file", content=MODEL)
        async with anyio.create_task_group() as together:
            for _ in range(3):
                together.start_soon(lambda: say(client, "commit_actions", actions="4"))
        assert (await say(client, "commit_actions", actions="2")).is_error
        assert "the game broke" in heard[-1]

    async def second(client):
        assert client.instructions.endswith("Go on.\n")
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search", "commit_actions"]
        assert (await say(client, "observe")).is_error
        await say(client, "search")
        assert "plan (3): 4 4 4" in heard[-1]
        await say(client, "commit_actions", actions="4 4 4", expect="level_up")
        assert "The game is won" in heard[-1]

    session(first, "walk", "--games", games, "--run", folder, "--engine", "python")
    (profile := tmp_path / "p.toml").write_text(
        'tools = ["search", "commit_actions"]\ninstructions = "Go on."\nengine = "python"'
    )
    session(second, "--run", folder, "--profile", profile, mode="legacy")
    assert "walk" not in "".join(heard).lower()
    assert [(row["state"], row["transitions"]) for row in rows(folder, "run_finished")] == [("WIN", 6)]


def test_bad_input_is_reported_before_serving(tmp_path):
    finished = command.run("mcp", "nothing", "--run", tmp_path / "run")
    assert (finished.returncode, finished.stdout, (tmp_path / "run").exists()) == (2, "", False)
    assert "not a bundled game" in finished.stderr
