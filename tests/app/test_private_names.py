"""Any release of Textual may change its private names, so we use none, on purpose or by accident."""

import ast
import inspect
import pkgutil
import textwrap
from functools import cache
from importlib import import_module
from pathlib import Path

from textual.message_pump import MessagePump

import reviewer.tui

MODULES = [import_module(found.name) for found in pkgutil.walk_packages(reviewer.tui.__path__, "reviewer.tui.")]
NAMED_TUPLE_METHODS = {"_replace", "_asdict"}


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name != "_"


def on_self(node):
    return isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")


@cache
def private_names(cls):
    """Those that the class's own source defines, sets or reads."""
    (tree,) = ast.parse(textwrap.dedent(inspect.getsource(cls))).body
    names = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and on_self(node)}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            names.add(statement.name)
        else:
            names |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    return set(filter(is_private, names))


def test_no_widget_screen_or_app_of_ours_shares_a_private_name_with_textual():
    classes = {cls for module in MODULES for _, cls in inspect.getmembers(module, inspect.isclass)}
    ours = [cls for cls in classes if issubclass(cls, MessagePump) and cls.__module__.startswith("reviewer.")]
    shared = {
        f"{cls.__name__}.{name}"
        for cls in ours
        for base in cls.__mro__
        if base.__module__.startswith("textual.")
        for name in private_names(cls) & private_names(base)
    }
    assert len(ours) > 10 and shared == set()


def private_uses(node):
    if isinstance(node, ast.Attribute) and not on_self(node):
        return [node.attr] if is_private(node.attr) and node.attr not in NAMED_TUPLE_METHODS else []
    if isinstance(node, ast.Import | ast.ImportFrom):
        paths = [f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names]
        return [path for path in paths if any(map(is_private, path.split(".")))]
    return []


def test_the_app_imports_no_private_name_and_reaches_into_no_other_object():
    found = [
        f"{module.__name__}: {name}"
        for module in MODULES
        for node in ast.walk(ast.parse(Path(module.__file__).read_text("utf-8")))
        for name in private_uses(node)
    ]
    assert found == []
