"""Tools for the files in the workspace."""

from typing import Annotated

from msgspec import Meta

from schema_fast.core.errors import InputError
from schema_fast.harness.errors import Refusal
from schema_fast.harness.perception import listed
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Answer, Tool
from schema_fast.harness.tools.data import Verdict
from schema_fast.harness.verdicts import backtest_report
from schema_fast.harness.versions import SHORT_VERSION
from schema_fast.harness.workspace import MODEL_NAME

_LONGEST_READ = 60_000


class ReadFile(Tool):
    """Read a file in your workspace, from its line `start` on. The path "." lists the files.

    `version` reads an earlier world_model.py instead: each save names its version.
    """

    name = "read_file"
    path: str = MODEL_NAME
    start: Annotated[int, Meta(ge=1)] = 1
    version: str | None = None

    def use(self, run: Run) -> str:
        if self.path == ".":
            return listed(run.workspace.names(), 200) or "The workspace is empty."
        if self.version is not None and not run.workspace.is_model(self.path):
            raise Refusal(f"only {MODEL_NAME} has versions")
        text = (
            run.workspace.read(self.path) if self.version is None else run.theory.versions.read(self.version)
        )
        rest = "\n".join(text.split("\n")[self.start - 1 :])
        if len(rest) <= _LONGEST_READ:
            return rest
        shown = rest[:_LONGEST_READ].rpartition("\n")[0] or rest[:_LONGEST_READ]
        return f"{shown}\n[The file goes on: read it from line {self.start + shown.count('\n') + 1}.]"


class WriteFile(Tool, kw_only=True):
    """Create or replace a file in your workspace. Saving world_model.py installs it and backtests it.

    Files outlast this conversation, so keep what you learn in notes.md. `append` adds to the end of a file.
    """

    name = "write_file"
    path: str = MODEL_NAME
    content: str
    append: bool = False

    def use(self, run: Run) -> str | Answer:
        run.theory.versions.keep_present()
        start = run.workspace.read(self.path) if self.append and run.workspace.has(self.path) else ""
        run.workspace.write(self.path, start + "\n" * (start[-1:] not in "\n") + self.content)
        return _saved(run, self.path)


class EditFile(Tool, kw_only=True):
    """Replace `old`, which must occur exactly once, with `new`. Saving world_model.py also backtests it.

    For several replacements in one save, give a list for each, or in a shell repeat --old and --new. They are
    made in order, and all or none.
    """

    name = "edit_file"
    path: str = MODEL_NAME
    old: str | list[str]
    new: str | list[str]

    def replacements(self) -> list[tuple[str, str]]:
        olds, news = ([texts] if isinstance(texts, str) else texts for texts in (self.old, self.new))
        if not olds or len(olds) != len(news):
            raise Refusal(f"`old` and `new` must pair up, and they hold {len(olds)} and {len(news)} texts")
        return list(zip(olds, news, strict=True))

    def use(self, run: Run) -> str | Answer:
        run.theory.versions.keep_present()
        run.workspace.edit(self.path, self.replacements())
        return _saved(run, self.path)


def _saved(run: Run, path: str) -> str | Answer:
    if not run.workspace.is_model(path):
        run.theory.doubt()
        return f"Saved {path}."
    version = (run.theory.versions.keep_present() or "")[:SHORT_VERSION]
    try:
        if not run.theory.backtests:
            run.theory.review()
            return f"Saved {path} as version {version}. It loads."
        review = run.theory.backtest()
        text = f"Saved {path} as version {version}. {backtest_report(review)}"
        return Answer(text, data=Verdict.of(review))
    except InputError as error:
        raise InputError(f"Saved {path}, but it cannot be used: {error}") from None
