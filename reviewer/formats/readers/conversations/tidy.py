"""Makes values from other tools safe to store, and counts what that took out."""

import math
import re
from collections import Counter
from typing import Any

from reviewer.basics.records import digest
from reviewer.formats.readers import limits
from reviewer.formats.readers.files.rows import BadRow

Notes = Counter[str]  # what was not kept as it came, and how often

ATTACHMENTS = "Images and other attachments replaced by a placeholder"
KEYS = "API keys left out"
KEYS_SAID = "Runs that seem to have a key or a password in the conversation itself, which is stored as it came"

_WRAPPING = 10
_LONGEST_DATA = 256
_DATA_URL = re.compile(r"data:([\w.+/-]{0,100})(?:;[\w=.-]{1,100}){0,5};base64,[\w+/=\s-]*\Z", re.ASCII)
_BASE64 = re.compile(r"[A-Za-z0-9+/]+=*\Z")
_DATA_KEYS = ("data", "file_data", "b64_json")
_SECRET = re.compile(r"(api[-_]?key|authorization|secret[-_]?access[-_]?key|client[-_]?secret)\Z", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")


def tidied(value: Any, notes: Notes, secrets: bool = False, key: str = "", depth: int = 0) -> Any:
    """A copy without embedded files or numbers that JSON lacks.

    `secrets` takes out the best-known keys. Run ids are made from the result, so that list must never change:
    `basics.credentials` takes out the others afterwards.
    """
    if isinstance(value, str):
        return _tidied_text(value, notes, secrets, key)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if not isinstance(value, dict | list):
        return value
    if depth > limits.MAX_DEPTH:
        raise BadRow(limits.TOO_DEEP)
    if isinstance(value, list):
        return [tidied(item, notes, secrets, key, depth + 1) for item in value]
    return {encodable(name): tidied(item, notes, secrets, name, depth + 1) for name, item in value.items()}


def check_depth(value: Any, depth: int = 0) -> None:
    """For what must be kept exactly as it is. It has room for what an export wraps around an imported value."""
    if isinstance(value, dict | list):
        if depth > limits.MAX_DEPTH + _WRAPPING:
            raise BadRow(limits.TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, depth + 1)


def encodable(text: str) -> str:
    """Half of a character pair, as a tool that cuts text short leaves it, has no place in a key or in YAML."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _tidied_text(text: str, notes: Notes, secrets: bool, key: str) -> str:
    if secrets and text and _SECRET.search(key):
        notes[KEYS] += 1
        return "[left out]"
    return text if len(text) <= _LONGEST_DATA else _without_data(text, key, notes)


def _without_data(text: str, key: str, notes: Notes) -> str:
    url = _DATA_URL.match(text)
    if not url and not (key in _DATA_KEYS and _BASE64.match(text)):
        return text
    notes[ATTACHMENTS] += 1
    media_type = url[1] if url else ""
    # The hash keeps two conversations apart that differ only in a picture.
    return f"[{media_type or 'data'} left out: {len(text):,} characters, hash {digest(text)}]"
