"""Finds API keys, passwords and the like in JSON values, so that none is stored or exported."""

import json
import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from reviewer.basics.records import JsonObject

PLACEHOLDER = "[left out]"

# Names are matched in lower case with `_` between words. Most "keys" and "tokens" near a model are no secrets, such
# as `prompt_cache_key`, `max_tokens` and `eos_token`.
_KEY_NAME = re.compile(
    r"""(
        (api|secret|access|private|subscription|licen[cs]e|auth|app|client|signing|encryption|master|admin|session
            |account|service|functions|virtual|consumer|openai|anthropic|azure|gemini|google)_?key(s|_id)?
        | (api|access|auth|refresh|bearer|session|security|oauth)_?tokens?
        | token | secrets? | pass_?(words?|wd|phrase) | authorization | cookies? | credentials?
        | (^|_)(auth|bearer|jwt|pwd)
    )(_value|_header|_[0-9]+)?\Z""",
    re.VERBOSE,
)
_MODEL_TOKEN = re.compile(r"(^|_)(bos|eos|pad|unk|sep|cls|mask|stop|start|end|first|last|next|per|max|min)_token\Z")
_QUERY_NAME = re.compile(r"(^|_)(key|sig|signature|code|pass)\Z")
_DESCRIBES_A_KEY = ("type", "scheme", "name", "description", "method")

_LOGIN = re.compile(r"(?<=://)[^\s/?#\"<>\[\]]+(?=@)")
_QUERY = re.compile(r"(?<=[?&#;])([\w.%-]{1,64})=([^\s&#;\"'<>\[]+)")
_HEADER_LINE = re.compile(
    r"\b(?:authorization|cookie|api[-_]?key|x-[\w-]{0,30}token): ?(?=\S)([^\r\n\"'\[]+)", re.IGNORECASE
)
# In a sentence, a word without a digit is taken for prose: "the bearer of bad news".
_BEARER = re.compile(r"\Abearer +([^\s\[]+)\Z|\bbearer +((?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{6,})", re.IGNORECASE)
_KNOWN_SHAPE = re.compile(r"\b(?:sk-|sk_live_|gsk_|hf_|ghp_|github_pat_|xox[bp]-|AIza)(?=[\w-]{0,200}\d)[\w-]{20,}")
# A match of the three above holds one of these. Looking for them first is many times quicker.
_SIGNS = re.compile("authorization:|cookie:|key:|token:|bearer |sk[-_]|hf_|ghp_|github_pat_|xox|aiza")


def without_keys(value: Any) -> Any:
    """A copy of a JSON value with PLACEHOLDER for each key. What has been through here passes unchanged."""
    return _Search().value(value)


def keys_in(value: Any) -> list[str]:
    """The keys that `without_keys` takes out, each once. "Bearer abc" gives "abc"."""
    search = _Search()
    search.value(value)
    return list(dict.fromkeys(search.found))


class _Search:
    """Each method returns its argument without keys, and notes them in `found`."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def value(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {field: self._field(value, field, name) for field in value}
        if isinstance(value, list):
            return self._list(value, name)
        return self._text(value) if isinstance(value, str) else value

    def _field(self, fields: JsonObject, field: str, parent: str) -> Any:
        value, name = fields[field], str(field)
        is_schema = parent == "properties" and isinstance(value, dict)
        is_piece_of_an_answer = name == "token" and "logprob" in fields
        if name.lower() == "value":
            name = _header_name(fields)
        if _names_a_key(name) and not is_schema and not is_piece_of_an_answer:
            return self._secret(value, name)
        return self.value(value, name)

    def _list(self, items: list[Any], name: str) -> list[Any]:
        """A key may follow its name: in a header pair, in a flat list of headers, or on a command line."""
        holds_pairs = "header" in name.lower() or (not name and len(items) == 2)
        copy = []
        for index, item in enumerate(items):
            before = items[index - 1] if index and isinstance(items[index - 1], str) else ""
            follows_a_name = before.startswith("--") or (holds_pairs and index % 2 == 1)
            copy.append(self._secret(item, before) if follows_a_name and _names_a_key(before) else self.value(item))
        return copy

    def _secret(self, value: Any, name: str) -> Any:
        """All that stands under the name of a key."""
        if isinstance(value, dict):
            return {
                field: self.value(item) if field in _DESCRIBES_A_KEY else self._secret(item, str(field))
                for field, item in value.items()
            }
        if isinstance(value, list):
            return [self._secret(item, name) for item in value]
        if isinstance(value, str) or (type(value) is int and "pass" in name.lower()):
            return self._take(str(value))
        return value

    def _text(self, text: str) -> str:
        if text.startswith(("{", "[")):
            text = self._json_text(text)
        if "://" in text:
            text = _LOGIN.sub(self._login, text)
        if "=" in text:
            text = _QUERY.sub(self._query_value, text)
        if _SIGNS.search(text.lower()):
            for pattern in (_HEADER_LINE, _BEARER, _KNOWN_SHAPE):
                text = pattern.sub(self._last_group, text)
        return text

    def _json_text(self, text: str) -> str:
        try:
            parsed = json.loads(text)
            cleaned = self.value(parsed)
        except (ValueError, RecursionError):
            return text
        return text if cleaned == parsed else json.dumps(cleaned, ensure_ascii=False)

    def _login(self, match: re.Match[str]) -> str:
        user, _, password = match[0].partition(":")
        return self._take(unquote(password or user))

    def _query_value(self, match: re.Match[str]) -> str:
        name, value = match.groups()
        if _names_a_key(name) or _QUERY_NAME.search(_snake_case(name)):
            return f"{name}={self._take(unquote(value))}"
        return match[0]

    def _last_group(self, match: re.Match[str]) -> str:
        group = match.lastindex or 0
        before, secret = match.string[match.start() : match.start(group)], match[group]
        return match[0] if match.string.startswith(PLACEHOLDER, match.end()) else before + self._take(secret)

    def _take(self, secret: str) -> str:
        if not secret.strip() or secret == PLACEHOLDER:
            return secret
        self.found.append(re.sub(r"(?i)\A(bearer|basic|token) +", "", secret.strip()))
        return PLACEHOLDER


def _header_name(fields: JsonObject) -> str:
    """Of a header that is written as {name, value}."""
    return next((str(fields[field]) for field in ("name", "Name", "key", "Key") if field in fields), "")


def _names_a_key(name: str) -> bool:
    return len(name) <= 100 and _is_key_name(name)


@lru_cache(maxsize=4096)
def _is_key_name(name: str) -> bool:
    words = _snake_case(name)
    return bool(_KEY_NAME.search(words)) and not _MODEL_TOKEN.search(words)


def _snake_case(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])", "_", name).strip("_").lower()
