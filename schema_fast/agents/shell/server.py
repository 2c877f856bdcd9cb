"""Keeps one run open for shell commands, which it answers in turn, until none has come for a while."""

import contextlib
import os
import signal
import socket
import sys
import time
import traceback
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from schema_fast.agents.serving import Served, serve_run
from schema_fast.agents.shell import wire
from schema_fast.agents.shell.syntax import START, STOP, WantsInput, parse
from schema_fast.core.confinement import policy
from schema_fast.core.errors import InputError
from schema_fast.core.log_files import LOG_NAME

IDLE_SECONDS = 1800
PICTURE_NAME = "picture.png"
_POLL_SECONDS = 2
_PATIENCE_SECONDS = 10
"""For a client to send its request, or take the reply."""


class Server:
    def __init__(self, folder: Path) -> None:
        self._folder, self._sitting = folder, ExitStack()
        self._served: Served | None = None
        self._log: os.stat_result | None = None
        self._sandbox = True

    def serve(self, listener: socket.socket, idle_seconds: float = IDLE_SECONDS) -> None:
        listener.settimeout(min(_POLL_SECONDS, idle_seconds))
        last_call = time.monotonic()
        with self._sitting, listener:
            while time.monotonic() - last_call < idle_seconds or self._is_working():
                with contextlib.suppress(OSError, ValueError):
                    self._attend(listener.accept()[0])
                    last_call = time.monotonic()
                if not self._is_open():
                    break
            # The run's lock goes before the socket, so that the next server finds it free.
            self._close()

    def _attend(self, client: socket.socket) -> None:
        client.settimeout(_PATIENCE_SECONDS)
        with client, client.makefile("rwb") as stream:
            if wire.is_own_user(client):
                client.sendall(wire.READY)
                wire.send(stream, self._reply(wire.receive(stream)))

    def _reply(self, request: wire.Request) -> wire.Reply:
        try:
            with contextlib.nullcontext() if request["sandbox"] else policy.no_sandbox():
                return self._obey(request)
        except WantsInput:
            return wire.Reply(output="", is_error=False, wants_input=True)
        except InputError as error:
            return wire.Reply(output=str(error), is_error=True)
        except Exception:
            # The next call starts again from the log.
            self._close()
            return wire.Reply(output=traceback.format_exc(), is_error=True)

    def _obey(self, request: wire.Request) -> wire.Reply:
        name, arguments = parse(request["words"], request.get("input"))
        # Processes that were started under the other rule must not live on.
        if name in (START, STOP) or not self._is_open() or self._sandbox != request["sandbox"]:
            self._close()
        if name == STOP:
            return wire.Reply(output="The run is closed. Any tool opens it again.", is_error=False)
        options = Namespace()
        if is_start := name == START:
            options = Namespace(**arguments)
            for key in vars(options).keys() & {"games", "profile"}:
                setattr(
                    options,
                    key,
                    getattr(options, key) and str(Path(request["folder"], getattr(options, key))),
                )
        elif not (self._folder / LOG_NAME).exists():
            raise InputError(f"there is no run in {self._folder}: begin with `schema-fast tool {START}`")
        if not self._served:
            self._served = self._sitting.enter_context(serve_run(self._folder, options))
            self._log, self._sandbox = (self._folder / LOG_NAME).stat(), request["sandbox"]
        answer = self._served.welcome() if is_start else self._served.call(name, arguments)
        reply = wire.Reply(output=answer.output, is_error=answer.is_error)
        if is_start and self._served.warning:
            reply["warning"] = self._served.warning
        if self._served.failure:
            self._close()
        if answer.png:
            (path := self._folder / PICTURE_NAME).write_bytes(answer.png)
            reply["png"] = str(path)
        return reply

    def _is_open(self) -> bool:
        """A run that has been moved or deleted is not."""
        try:
            return bool(self._log and os.path.samestat(self._log, (self._folder / LOG_NAME).stat()))
        except OSError:
            return False

    def _is_working(self) -> bool:
        return bool(self._served and self._served.run.background.is_running)

    def _close(self) -> None:
        self._served = self._log = None
        self._sitting.close()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    Server(Path(sys.argv[2])).serve(socket.socket(fileno=int(sys.argv[1])))
