"""Keeps the environment's secrets out of text: a server or a client that rejects a key may quote it."""

import os
import re

_SECRET_NAME = re.compile(r"API_?KEY|(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD)_?\d*$", re.IGNORECASE)
_WORD = re.compile(r"[!#-&(-~]+")  # Printable ASCII, but for spaces and quotes.
_URL_PASSWORD = re.compile(r"://[^/:@]*:([^/]+)@")


def environment_keys(shortest: int = 6) -> dict[str, str]:
    """Each with its variable. A value below `shortest` is taken for a placeholder."""
    keys: dict[str, str] = {}
    for variable, value in os.environ.items():
        # Word by word, as a key that was pasted with a stray character is quoted without it.
        found = _WORD.findall(value) if _SECRET_NAME.search(variable) else _URL_PASSWORD.findall(value)
        keys |= {key: variable for key in found if len(key) >= shortest}
    return keys


def without_keys(text: str, shortest: int = 6) -> str:
    """Puts the variable's name for each key."""
    keys = environment_keys(shortest)
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, f"${keys[key]}")
    return text
