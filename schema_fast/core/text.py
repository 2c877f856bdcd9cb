"""Text from users and models, which no terminal or spreadsheet is to take for anything else."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def text_cell(text: str, guard: str = "'") -> str:
    """A CSV field that is taken for neither a formula nor a number."""
    is_safe = not text or text[0].isalpha() or text.startswith(("/", "../"))
    return printable(text if is_safe else guard + text)


def path_cell(path: object) -> str:
    """Unlike a quote mark, "./" leaves a path that still works."""
    return text_cell(str(path), "./")
