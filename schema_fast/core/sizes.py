"""Amounts of memory, as people write them."""

import re

from schema_fast.core.errors import InputError


def parse_size(text: str) -> int:
    parts = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?(?:([KMGT])i?)?B?", text, re.IGNORECASE)
    if not parts:
        raise InputError(f"{text!r} is not a size such as 500M or 2G")
    return int(float(parts[1]) * 1024 ** " KMGT".index((parts[2] or " ").upper()))
