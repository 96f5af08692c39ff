"""A tool call's arguments and its result, each in the few words that fit on a line."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from reviewer.basics.text import as_json, count, one_line
from reviewer.model.readable_data import Number, parsed

_LONGEST = 400  # characters, which is more than any line holds
_MOST_FIELDS = 30
_MOST_NAMED = 3  # fields. With more, their names would crowd out their values
_DEEPEST = 3
_SAYS_LITTLE = ("", "yes", "no")
_ID = re.compile(r"(^|_)(id|ID)$|[a-z](Id|ID)$")
_ERROR = re.compile(r"\s*(\w*(error|exception)\s*(:|\(|$)|(error|failed|traceback)\b)", re.IGNORECASE)


class Gist(NamedTuple):
    text: str
    is_error: bool = False


@lru_cache(maxsize=8192)
def arguments_gist(arguments: str, fault: str = "") -> str:
    """The arguments that the words of a fault name come first, with their names."""
    data = parsed(arguments)
    if not isinstance(data, dict):
        return one_line(arguments if data is None else _value(data), _LONGEST)
    named = set(re.findall(r"\w+", fault))
    first = [f"{key}: {_value(value)}" for key, value in data.items() if key in named]
    rest = _fields({key: value for key, value in data.items() if key not in named}, 0, names=False)
    return one_line(", ".join([*first, *rest]), _LONGEST)


@lru_cache(maxsize=8192)
def record_id(result: str) -> str:
    """What tells that two results are of the same order, booking or the like. Empty if nothing does."""
    data = parsed(result)
    ids = {key: value for key, value in data.items() if _ID.search(key)} if isinstance(data, dict) else {}
    return as_json(ids) if any(ids.values()) else ""


@lru_cache(maxsize=8192)
def result_gist(result: str, arguments: str, earlier: str = "") -> Gist:
    """What went wrong, if anything did. Else what is new since an `earlier` result with the same `record_id`.

    Otherwise it leaves out the fields that only repeat an argument.
    """
    data, asked, before = parsed(result), parsed(arguments), parsed(earlier)
    if isinstance(data, dict) and _reports_error(data):
        return Gist(one_line(_error_first(data), _LONGEST), is_error=True)
    if isinstance(data, dict) and isinstance(before, dict) and before.keys() <= data.keys() and len(before) > 2:
        return Gist(one_line(_changes(before, data), _LONGEST))
    if isinstance(data, dict) and isinstance(asked, dict):
        data = _plain_values_first(_without_echoes(data, asked))
    text = result if data is None else _value(data)
    return Gist(one_line(text, _LONGEST) or "(empty)", is_error=_is_error_text(data, text))


def _changes(before: dict[str, Any], after: dict[str, Any]) -> str:
    """What was added to a list, such as a payment, comes first."""
    added, others = [], {}
    for key, value in after.items():
        old = before.get(key)
        if key in before and old == value:
            continue
        if isinstance(old, list) and isinstance(value, list) and value[: len(old)] == old:
            added.append(f"{key} + {'; '.join(map(_added, value[len(old) :][:_MOST_NAMED]))}")
            added += ["…"] if len(value) > len(old) + _MOST_NAMED else []
        else:
            others[key] = value
    now = [f"now {', '.join(_fields(others, 0, names=True))}"] if others else []
    return ", ".join(added + now) or "as before"


def _added(item: Any) -> str:
    """Numbers first, so that a short line does not cut off an amount."""
    if not isinstance(item, dict) or not item:
        return _value(item, 1)
    numbers_first = sorted(item.items(), key=lambda field: not isinstance(field[1], Number))
    return ", ".join(_fields(dict(numbers_first), 1, names=False))


def _error_first(data: dict[str, Any]) -> str:
    first = {key: data[key] for key in ("error", "errors", "message") if data.get(key)}
    return ", ".join(_fields(first | data, 0, names=True))


def _without_echoes(data: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in asked or asked[key] != value} or data


def _plain_values_first(data: dict[str, Any]) -> dict[str, Any]:
    """A status or a date says more in the room that there is than "flights: 2 items" or an address."""
    return dict(sorted(data.items(), key=lambda field: isinstance(field[1], dict | list)))


def _is_error_text(data: Any, text: str) -> bool:
    return not isinstance(data, dict | list) and _ERROR.match(text[:_LONGEST]) is not None


def _reports_error(data: dict[str, Any]) -> bool:
    if any(data.get(key) not in (None, False, "", "0", [], {}) for key in ("error", "errors", "is_error", "isError")):
        return True
    return data.get("status") in ("error", "failed") or data.get("success") is False or data.get("ok") is False


def _value(value: Any, depth: int = 0) -> str:
    if isinstance(value, list):
        return _items(value, depth)
    if isinstance(value, dict):
        return ", ".join(_fields(value, depth, names=len(value) <= _MOST_NAMED)) or "{}"
    return value if isinstance(value, str) and value else as_json(value)


def _items(items: list[Any], depth: int) -> str:
    if not items:
        return "[]" if depth else "no items"
    if len(items) <= 3 and all(isinstance(item, str) for item in items):
        return f"[{', '.join(items)}]"
    size = count(len(items), "item")
    return size if depth else f"{size}: {_value(_first_of(items), 1)}" + (", …" if len(items) > 1 else "")


def _first_of(items: Any) -> Any:
    while isinstance(items, list) and items:
        items = items[0]
    return items


def _fields(data: dict[str, Any], depth: int, names: bool) -> Iterator[str]:
    """Without `names`, text speaks for itself, and only other values keep theirs."""
    for key, value in islice(data.items(), _MOST_FIELDS):
        if isinstance(value, dict) and value:
            inner = ", ".join(_fields(value, depth + 1, names)) if depth < _DEEPEST else "…"
            yield f"{key}: {{{inner}}}"
        elif names or type(value) is not str or value.lower() in _SAYS_LITTLE:
            yield f"{key}: {_value(value, depth + 1)}"
        else:
            yield value
