"""One JSON value as one line that any reader splits and decodes alike."""

import json
import re

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
# Legal in JSON as they are, but they end a line for some readers, steer a terminal, or have no UTF-8 form.
_RISKY = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def json_line(value: object, exact: bool = False) -> str:
    """Half a surrogate pair stops Arrow and tokenisers, so it becomes U+FFFD unless the line must be `exact`."""

    def escape(match: re.Match[str]) -> str:
        return "\ufffd" if match[0] >= "\ud800" and not exact else f"\\u{ord(match[0]):04x}"

    try:
        text = _encode(value)
    except ValueError:  # JSON has no NaN or infinity
        text = _encode(json.loads(json.dumps(value), parse_constant=lambda _: None))
    return (text if text.isascii() and "\x7f" not in text else _RISKY.sub(escape, text)) + "\n"
