import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from schema_fast.agents.play import play
from tests.games.helpers import write_game


class ScriptedProvider(HTTPServer):
    """Speaks OpenAI's and Anthropic's protocols on loopback, and answers each request from `script`.

    An entry is text, a tool call `(name, arguments)`, an HTTP status, or a function of what the last tool
    said that returns one of those.
    """

    key = "key-of-the-test"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.requests = [], []

    @property
    def heard(self):
        """The last message of each request."""
        return [text_of(request["messages"][-1]["content"]) for request in self.requests]


def text_of(content):
    if isinstance(content, str):
        return content
    return "".join(text_of(block.get("text") or block["content"]) for block in content)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        entry = server.script.pop(0) if server.script else 400
        if callable(entry):
            entry = entry(server.heard[-1])
        call_id = f"call_{len(server.requests)}"
        if isinstance(entry, int):
            error = {"type": "error", "message": f"refused {server.key}"}
            self.answer(entry, "application/json", json.dumps({"type": "error", "error": error}))
        elif "chat/completions" in self.path:
            self.answer(200, "application/json", json.dumps(openai_reply(entry, call_id)))
        else:
            self.answer(200, *anthropic_reply(entry, call_id, request.get("stream")))

    def answer(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def openai_reply(entry, call_id):
    if isinstance(entry, str):
        message = {"content": entry}
    else:
        name, arguments = entry
        call = {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)}
        message = {"tool_calls": [{"id": call_id, "type": "function", "function": call}]}
    return {
        "id": call_id,
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10},
    }


def anthropic_reply(call, call_id, stream):
    block = {"type": "tool_use", "id": call_id, "name": call[0], "input": call[1]}
    usage = {"input_tokens": 7, "output_tokens": 3}
    message = {"id": call_id, "type": "message", "role": "assistant", "model": "scripted", "usage": usage}
    if not stream:
        return "application/json", json.dumps(message | {"content": [block], "stop_reason": "tool_use"})
    delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    events = [
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": block | {"input": {}}},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage},
        {"type": "message_stop"},
    ]
    return "text/event-stream", "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


@pytest.fixture
def provider(monkeypatch):
    with ScriptedProvider() as server:
        for name in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{name}_BASE_URL", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setenv(f"{name}_API_KEY", server.key)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def walk(tmp_path):
    """Plays the corridor game, with the text of a world model or with an LLM."""
    games = write_game(tmp_path / "games")

    def play_walk(source=None, **options):
        if source is not None:
            options["world_model"] = tmp_path / "given.py"
            options["world_model"].write_text(source)
        return play("walk", games=games, run="run", engine="python", **options)

    return play_walk
