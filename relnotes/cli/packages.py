"""Importing a library without paying for the parts that a run never uses.

Both ways reach into the whole process, so only the commands use them, before any thread starts.
"""

import re
import sys
from functools import partial
from importlib import import_module, reload
from importlib.util import find_spec, module_from_spec
from types import ModuleType

from relnotes.patterns import lazy_pattern


def import_lazily(*packages: str) -> None:
    """Their modules can be imported, but `__init__.py` runs only if a name in it is asked for."""
    for spec in filter(None, map(find_spec, set(packages) - sys.modules.keys())):
        package = sys.modules[spec.name] = module_from_spec(spec)
        vars(package)["__getattr__"] = partial(_finish_import, package)


def _finish_import(package: ModuleType, name: str) -> object:
    del vars(package)["__getattr__"]
    return getattr(reload(package), name)


def import_with_lazy_patterns(module: str) -> None:
    """Half of PyYAML's import compiles patterns that its loader in C does not need."""
    compile_now = re.compile
    vars(re)["compile"] = lazy_pattern
    try:
        import_module(module)
    finally:
        vars(re)["compile"] = compile_now
