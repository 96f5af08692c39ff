"""What every reader shares: where a row stands, how its shape is checked, and how a bad one is reported."""

from collections.abc import Callable, Collection
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from reviewer.basics.errors import BadInput, Problem
from reviewer.basics.records import JsonObject
from reviewer.basics.text import as_json, one_line

T = TypeVar("T")


class BadRow(Exception):
    """One row cannot be imported. The message says why, and the rows after it are still read."""


class Place(NamedTuple):
    file: str
    line: int | None = None
    part: str = ""  # such as "sample 3", where a line does not tell rows apart

    def at(self, part: str) -> "Place":
        return self._replace(part=part)

    def problem(self, message: str) -> Problem:
        return Problem(self.file, self.line, f"{self.part}: {message}" if self.part else message)

    def refusal(self, message: str) -> BadInput:
        """For a fault of the whole file, which --skip-bad cannot pass over."""
        return BadInput([self.problem(message)])


class ForeignRecord(BaseModel):
    """The fields that we use of another tool's record. All others are kept, as `rest`."""

    model_config = ConfigDict(extra="allow", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @property
    def rest(self) -> JsonObject:
        return filled(self.model_extra or {})


def _or_none(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValidationError:
        return None


# An odd count of tokens or seconds is no reason to refuse a transcript.
Count = Annotated[int | None, WrapValidator(_or_none)]
Amount = Annotated[float | None, WrapValidator(_or_none)]


def filled(fields: JsonObject) -> JsonObject:
    """Without the fields that are null or empty."""
    return {key: value for key, value in fields.items() if value not in (None, "", [], {})}


def has(row: Any, *keys: str) -> bool:
    """Whether this is an object in which none of these keys is missing or null."""
    return isinstance(row, dict) and all(row.get(key) is not None for key in keys)


def with_known_keys(fields: JsonObject, names: Collection[str]) -> JsonObject:
    """A copy in which keys such as `ID` and `Score` go by the names that we know."""
    renamed = {}
    for key, value in fields.items():
        name = key.strip().lower()
        renamed[name if name in names and name not in fields else key] = value
    return renamed


def attempt(place: Place, read: Callable[..., T], *arguments: Any) -> T | Problem:
    """What `read(place, *arguments)` returns, or why the row is bad."""
    try:
        return read(place, *arguments)
    except BadRow as error:
        return place.problem(str(error))
    except ValidationError as error:
        return place.problem(_explained(error))
    except RecursionError:
        return place.problem("This is nested too deeply to read.")


def _explained(error: ValidationError) -> str:
    fault = error.errors(include_url=False)[0]
    name = ".".join(map(str, fault["loc"]))
    subject = f'"{name}"' if name else "This"
    if fault["type"] == "missing":
        return f"{subject} is missing."
    if fault["type"] in ("model_type", "dict_type"):
        return f"{subject} is {shown(fault['input'])}, but should be an object."
    if fault["msg"].startswith("Input "):
        return f"{subject} is {shown(fault['input'])}, but {fault['msg'].removeprefix('Input ')}."
    return f"{subject}: {fault['msg']}."


def shown(value: Any) -> str:
    """A value, short enough to quote in a message."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return one_line(as_json(value), 40)
