"""Checks that a person types outside a rule's file, as into a flag or a form."""

from reviewer.basics.errors import UserError
from reviewer.model.check import Check
from reviewer.suites.parsing.model_reader import ModelReader
from reviewer.suites.parsing.yaml_errors import BadYaml
from reviewer.suites.parsing.yaml_tree import parse

_CHECK_EXAMPLE = "One looks like {not_called: refund} or {path: reply, has: sorry}."


def typed_checks(text: str) -> list[Check]:
    """From one check, or a list of them, as they are written in a rule's file."""
    reader = ModelReader()
    try:
        root = parse(text)
    except BadYaml as error:
        raise UserError(f"That is no check: {error.message} {_CHECK_EXAMPLE}") from None
    nodes = [] if root is None else root.items or [root]
    checks = [reader.read_model(node, ("check",), Check) for node in nodes]
    if reader.mistakes:
        raise UserError(f"That is no check: {reader.mistakes[0].message} {_CHECK_EXAMPLE}")
    return checks
