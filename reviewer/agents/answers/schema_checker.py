"""Checks an answer against the JSON Schema that the user wrote."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import regex
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from reviewer.agents.failures import Invalid
from reviewer.basics.records import JsonObject
from reviewer.basics.text import one_line
from reviewer.model.checking.matching import MATCH_SECONDS


class SchemaChecker:
    def __init__(self, schema: JsonObject, subject: str) -> None:
        kind = validators.validator_for(schema, default=Draft202012Validator)
        # An empty registry, so that a reference can never reach the network.
        self._validator = validators.extend(kind, {"pattern": _pattern})(schema, registry=Registry())  # type: ignore[no-untyped-call]
        self._subject = subject

    def checked(self, value: JsonObject) -> JsonObject:
        """Raises Invalid. A null for a key that may be left out, but may not be null, is removed from the result.

        A strict schema cannot leave a key out, so that null is how the model was told to say "nothing".
        """
        try:
            errors = list(self._validator.iter_errors(value))
            if errors:
                value = deepcopy(value)
            if _drop_nulls(value, errors):
                errors = list(self._validator.iter_errors(value))
        except (Unresolvable, RecursionError) as cause:
            raise Invalid(f"the schema of the {self._subject} has a $ref that leads nowhere") from cause
        if error := best_match(errors):
            path = ".".join(map(str, [self._subject, *error.absolute_path]))
            raise Invalid(f"{path} does not fit the schema: {one_line(error.message, 160)}")
        return value


def _drop_nulls(value: Any, errors: list[ValidationError]) -> bool:
    """Deletes each key whose null is among the errors, and returns whether there was any."""
    dropped = False
    for error in errors:
        if error.instance is not None:
            dropped |= _drop_nulls(value, list(error.context or []))
        elif error.absolute_path:
            *way, key = error.absolute_path
            holder = value
            for step in way:
                holder = holder[step]
            if isinstance(holder, dict) and key in holder:
                del holder[key]
                dropped = True
    return dropped


def _pattern(_validator: object, pattern: str, value: object, _schema: object) -> Iterator[ValidationError]:
    try:
        if isinstance(value, str) and not regex.search(pattern, value, timeout=MATCH_SECONDS):
            yield ValidationError(f"{value!r} does not match {pattern!r}")
    except TimeoutError:
        yield ValidationError(f"the pattern {pattern!r} took too long to match")
