"""Takes keys, local paths and the user's names out of text."""

import ast
import builtins
import keyword
import os
import platform
import pwd
import re
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from urllib.parse import urlsplit

from schema_fast.agents.loop.keys import environment_keys

KEY, PATH, NAME = "<key>", "<path>", "someone"
_SHORTEST_SECRET = 6

_KEY_FORMS = re.compile(
    r"""(?<![A-Za-z0-9+/])(?:
        (?:sk|pk|rk|gsk|xai|hf|gh[opsur]|github_pat|glpat|xox[abprs])[-_](?=[\w*-]{0,80}[\d*A-Z])[\w*-]{16,}
        | AIza[\w-]{30,40}(?![\w+/]) | (?:AKIA|ASIA)[A-Z0-9]{16}\b | ya29\.[\w.-]{20,}
        | eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]+
        | [0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}
    )
    | -----BEGIN[A-Z ]*PRIVATE[ ]KEY-----[\s\S]*?(?:-----END[A-Z ]*-----|\Z)""",
    re.VERBOSE,
)
"""The service's keys are UUIDs, as are its ids for a scorecard and a play."""
_NAMED_SECRET = re.compile(
    r"""(?ix)(?:
        (?:api[-_ ]?key|access[-_]?key|secret(?:[-_]?key)?|passw(?:or)?d|[-_]token|awsalb[\w-]{0,12}|[?&]key)
        [\\"']{0,2}[ ]{0,3}[:=][ ]{0,3}
        | \bbearer[ ] | authorization[\\"']{0,2}:[ ]?[\\"']{0,2}basic[ ]
    )(?:[\\]?["']([^\s"'\\]{8,})|((?=[\w+/.=-]{0,80}\d)[\w+/.=-]{8,})(?![\w+/.=(\[-]))
    | ://[^\s/:@]{0,80}:([^\s/@]{1,200})@"""
)
_PART = r"""[^\s"'`<>|:,;()\[\]{}\\]"""
_PATH = re.compile(
    rf"""(?<=["'])/[A-Za-z_][\w.-]*/[^"'\n\\<>|:,;]{{1,300}}(?=\\?["'])
    | \A/\w[\w.-]*/[^\n:]{{1,300}}\Z
    | (?:(?<![\w.)\]/\#*+}}-])|(?<=\\[nt]|\dm|\*\*)|(?<=\s-[A-Za-z]))
      (?:(?:file://)?/(?:\.?[^\W\d]|\d\w){_PART}{{0,255}}?|~(?!\d)\w{{0,32}}|\.\.)/{_PART}+
      (?:[ ][A-Z]\w{{0,32}}/{_PART}+)*
    | \b[A-Za-z]:\\{{1,2}}\w[\w.-]*\\[^\s"'<>|]+""",
    re.VERBOSE,
)
_BASE64 = re.compile(r"(?=.*[A-Z])(?=.*[A-Za-z0-9+]{20})[A-Za-z0-9+/=]+")
_FILE_NAME = re.compile(r"[\w-]+\.(?:py|md|txt|jsonl?|toml|csv|np[yz]|png|cpp|h|so)")
_HOME = re.compile(r"[/\\](?:home|Users)[/\\]{1,2}([\w.-]{1,32})")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[a-z]{2,}\b(?![(.]\w)")
_COMMENT = re.compile(r"(#[^\r\n]*)")
_LABEL = re.compile(r"\w{1,64}[\"'\]\s]{0,3}[:=] {0,3}\Z")
_NOBODY_IN_PARTICULAR = {
    *(
        "root",
        "user",
        "admin",
        "guest",
        "nobody",
        "ubuntu",
        "runner",
        "localhost",
        "home",
        "tmp",
        "work",
        "test",
    ),
    *("grid", "state", "action", "level", "step", "predict", "model", "player", "agent", "main", "search"),
    *("claude", "learner", "run", "numpy", "math", "copy", "win", "dead", NAME),
    *keyword.kwlist,
    *dir(builtins),
}
"""As names these give nobody away, and as words a run needs them."""


def names_secret(field: str) -> bool:
    return field.lower() in ("authorization", "cookie") or bool(_NAMED_SECRET.search(f'{field}="12345678'))


class Redactor:
    """Knows this machine's keys and names, and whatever more it has been shown by `learn`."""

    def __init__(self, run: Path) -> None:
        self.counts = Counter[str]()
        self._secrets = set(environment_keys())
        self._own_keys = re.compile(_any_of(self._secrets))
        self._names = {os.environ.get("USER", ""), os.environ.get("LOGNAME", ""), Path.home().name}
        self._names |= {host := platform.node(), host.partition(".")[0]}
        for variable, value in os.environ.items():
            if variable.upper().endswith(("_BASE_URL", "_PROXY")) and variable.upper() != "NO_PROXY":
                with suppress(ValueError):
                    self._names.add(urlsplit(value).hostname or "")
        for user in (os.getuid(), run.stat().st_uid):
            with suppress(KeyError):
                self._names.add(pwd.getpwuid(user).pw_name)
        places = (run.absolute(), run.resolve(), Path.home(), Path.cwd(), sys.prefix, tempfile.gettempdir())
        # These may hold spaces, or be only one folder deep.
        folders = _any_of({str(place) for place in places} - {"/"})
        self._folders = re.compile(rf"(?<![\w/.+)\]]){folders}(?![\w.-]*\w)(?:/{_PART}*)?")

    def add_secret(self, secret: str) -> None:
        if len(secret) >= _SHORTEST_SECRET:
            self._secrets.add(secret)

    def learn(self, text: str) -> None:
        """What is plainly a key or a user's name in one place is then known in any other."""
        self._names.update(_HOME.findall(text))
        for found in _NAMED_SECRET.finditer(text):
            if (secret := found[found.lastindex or 0]).strip("abcdefghijklmnopqrstuvwxyz_"):
                self.add_secret(secret)

    def clean(self, text: str) -> str:
        text = self._replace("keys", _KEY_FORMS, KEY, text)
        text = self._replace("keys", re.compile(_any_of(self._secrets)), KEY, text)
        text = _NAMED_SECRET.sub(self._without_secret, text)
        text = _PATH.sub(self._without_path, self._folders.sub(self._without_path, text))
        return self._without_names(self._replace("names", _ADDRESS, NAME, text))

    def clean_code(self, source: str) -> str:
        """Outside of its strings and comments, `n /size/2` is no path and `a@b.real` no address."""
        try:
            pieces = list(_code_and_strings(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return self.clean(source)
        cleaned = []
        for code, string in pieces:
            for index, part in enumerate(_COMMENT.split(code)):
                if index % 2:
                    cleaned.append(self.clean(part))
                else:
                    cleaned.append(self._without_names(self._replace("keys", self._own_keys, KEY, part)))
            # It may be a key only for what it is assigned to.
            label = _LABEL.search("".join(cleaned[-3:])[-80:])
            if label and (given := _NAMED_SECRET.search(label[0].replace("]", "") + string)):
                string = string.replace(given[given.lastindex or 0], KEY)
                self.counts["keys"] += 1
            cleaned.append(self.clean(string))
        return "".join(cleaned)

    def _without_names(self, text: str) -> str:
        names = {name for name in self._names if len(name) > 2 and name.lower() not in _NOBODY_IN_PARTICULAR}
        words = re.compile(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nt])){_any_of(names)}(?![A-Za-z0-9])", re.IGNORECASE)
        return self._replace("names", words, NAME, text)

    def _replace(self, kind: str, pattern: re.Pattern[str], replacement: str, text: str) -> str:
        text, count = pattern.subn(replacement, text)
        self.counts[kind] += count
        return text

    def _without_secret(self, found: re.Match[str]) -> str:
        start, end = (place - found.start() for place in found.span(found.lastindex or 0))
        self.counts["keys"] += found[0][start:end] != KEY
        return f"{found[0][:start]}{KEY}{found[0][end:]}"

    def _without_path(self, found: re.Match[str]) -> str:
        """A file of the workspace keeps its path from there, so that a model still finds it."""
        if _BASE64.fullmatch(path := found[0]) or not re.search(r"[A-Za-z]{2}", path):
            return path
        self.counts["paths"] += 1
        _, is_inside, rest = path.rpartition("/workspace/")
        name = re.split(r"[/\\]", path)[-1]
        return (
            rest
            if is_inside and rest
            else f"{PATH}/{name}"
            if _FILE_NAME.fullmatch(name.rstrip("."))
            else PATH
        )


def _code_and_strings(source: str) -> Iterator[tuple[str, str]]:
    """Each string literal, with the code before it. Raises what ast.parse does."""
    if source.startswith("\ufeff"):
        yield source[0], ""
        source = source[1:]
    with warnings.catch_warnings(action="ignore"):
        tree, text, done = ast.parse(source), source.encode(), 0
    starts = [0, 0, *accumulate(map(len, text.splitlines(keepends=True)))]
    spans = (
        (starts[node.lineno] + node.col_offset, starts[node.end_lineno or 0] + (node.end_col_offset or 0))
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr)
        or (isinstance(node, ast.Constant) and isinstance(node.value, str | bytes))
    )
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            yield text[done:start].decode(), text[start:end].decode()
            done = end
    yield text[done:].decode(), ""


def _any_of(texts: set[str]) -> str:
    """The longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=lambda text: (-len(text), text)))) or '(?!)'})"
