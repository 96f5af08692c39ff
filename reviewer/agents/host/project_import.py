"""Imports the modules of the user's project so that all of them can be loaded anew, together, after an edit."""

import importlib
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from .installed_files import is_library
from .project_events import Access
from .project_listening import listeners, tell


class _ProjectLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """From the source, since cached bytecode misses an edit made within the second."""
        tell(Access("module", Path(self.path).absolute()))
        return compile(Path(self.path).read_bytes(), self.path, "exec", dont_inherit=True)


class _ProjectFinder:
    """Finds what Python would find, and gives the project's modules to our loader."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not listeners:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, specs), None)
        if spec is None:
            _note_missing(name, path or sys.path)
        elif spec.origin and type(spec.loader) is SourceFileLoader and not is_library(Path(spec.origin).resolve()):
            spec.loader = _ProjectLoader(name, spec.origin)
        return spec


def _note_missing(name: str, folders: Sequence[str]) -> None:
    """For `try: import local_settings`: the agent changes once that module is written."""
    stack = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
    importer = next((file for file in stack if "importlib" not in file and file != __file__), __file__)
    if is_library(Path(importer).resolve()):
        return
    module = name.rpartition(".")[2]
    for folder in folders:
        for file in (f"{module}.py", f"{module}/__init__.py"):
            tell(Access("read", Path(folder, file).absolute()))


_finder = _ProjectFinder()


def import_afresh(name: str, path: Path | None, folder: Path) -> ModuleType:
    """Imports the agent's module, with its neighbours in `folder`, as if none had been imported before."""
    _forget_project_modules()
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
    if path is None:
        return importlib.import_module(name)
    if package := name.rpartition(".")[0]:
        importlib.import_module(package)
    loader = _ProjectLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    return module


def project_modules() -> dict[str, ModuleType]:
    modules = {name: module for name, module in list(sys.modules.items()) if type(module) is ModuleType}
    return {name: each for name, each in modules.items() if isinstance(vars(each).get("__loader__"), _ProjectLoader)}


def _forget_project_modules() -> None:
    for name in project_modules():
        del sys.modules[name]
        package, _, child = name.rpartition(".")
        if package in sys.modules:  # a folder with no __init__.py stays, and would hand out the old module
            vars(sys.modules[package]).pop(child, None)
    importlib.invalidate_caches()
