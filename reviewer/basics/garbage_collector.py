"""Keeps Python's garbage collector from walking many objects that are not garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import ModuleType


@contextmanager
def no_collection() -> Iterator[None]:
    """For work that makes many objects and frees none, where the collector would only walk them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def made_for_good() -> Iterator[None]:
    """For work whose objects live until the exit. Each later walk over them would delay a key press."""
    gc.collect()  # or the garbage that is there now would be kept for good too
    with no_collection():
        yield
        gc.freeze()


@cache
def import_for_good(name: str) -> ModuleType:
    """For a heavy module. Its objects live until the exit, and each walk over them would delay a key press."""
    module = import_module(name)
    gc.freeze()
    return module
