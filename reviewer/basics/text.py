"""Small helpers for text that comes from users, files and models."""

import json
import re
from collections.abc import Collection, Iterable
from itertools import islice

_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    """The text with each character that could steer a terminal, reorder a line or hide, shown as a symbol."""
    return _UNSAFE.sub(_symbol, text.replace("\r\n", "\n"))


def _symbol(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else f"<U+{code:04X}>"


def encoding_of(start: bytes) -> str:
    """The Unicode encoding of a file, JSON or not, from its first four bytes. Decoding drops a byte order mark."""
    encoding = json.detect_encoding(start)
    # Leading zero bytes look like UTF-32, but are what a crash or log rotation leaves in a UTF-8 file.
    return "utf-8-sig" if encoding in ("utf-8", "utf-32-be") else encoding


def decode(data: bytes, errors: str = "strict", *, allow_windows_1252: bool = False) -> str:
    """A file's text. Raises UnicodeDecodeError for a file that is UTF-8 in part, which Windows-1252 would garble."""
    encoding = encoding_of(data)
    if allow_windows_1252 and encoding == "utf-8-sig" and data.decode("utf-8", "ignore").isascii():
        return data.decode("cp1252", "replace")
    return data.decode(encoding, errors)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def one_line(text: str, width: int = 80) -> str:
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def listed(names: Collection[str], most: int) -> str:
    return ", ".join(islice(names, most)) + (", …" if len(names) > most else "")


def nearest(word: str, choices: Iterable[str], likeness: float = 0.6) -> str | None:
    """The choice that was probably meant, in any letter case."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word[:100].lower(), by_lower, n=1, cutoff=likeness)
    return by_lower[close[0]] if close else None


def percent(share: float) -> str:
    return f"{share:.0%}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
