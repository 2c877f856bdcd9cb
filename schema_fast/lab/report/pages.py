"""Fills the templates in web/, and makes each one file."""

import base64
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from schema_fast.harness.profile import dotted
from schema_fast.lab.report.fields import as_text

_WEB = Path(__file__).with_name("web")
_MISSING = "\N{EN DASH}"


def page(template: str, styles: list[str], scripts: list[str], **values: object) -> bytes:
    """The scripts become one module, in that order. The page's policy lets no other script run."""
    script = _joined(*scripts)
    text = (
        _templates()
        .get_template(template)
        .render(
            style=Markup(_joined(*styles)),
            script=Markup(script),
            script_hash=base64.b64encode(sha256(script.encode()).digest()).decode(),
            **values,
        )
    )
    # A path need not be UTF-8.
    return text.encode(errors="replace")


@cache
def _joined(*names: str) -> str:
    return "\n".join((_WEB / name).read_text(encoding="utf-8") for name in names)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_WEB),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": _number, "dollars": _dollars, "duration": _duration, "listed": _listed}
    return templates


def _number(value: float | None, form: str = ",") -> str:
    return _MISSING if value is None else format(value, form).replace("-", "\N{MINUS SIGN}")


def _dollars(value: float | None) -> str:
    return "unknown" if value is None else f"${value:,.{4 if 0 < value < 0.1 else 2}f}"


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.{2 if seconds < 1 else 1}f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _listed(settings: dict[str, Any]) -> dict[str, str]:
    """Those that are set, by dotted key. A profile's `folder` is a path of no use to a reader."""
    return {
        key: text for key, value in dotted(settings).items() if key != "folder" and (text := as_text(value))
    }
