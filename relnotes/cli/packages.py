"""Importing one module of a package without the rest of it."""

import sys
from functools import partial
from importlib import reload
from importlib.util import find_spec, module_from_spec
from types import ModuleType


def import_lazily(*packages: str) -> None:
    """Their modules can be imported, but `__init__.py` runs only if a name in it is asked for.

    This holds for the whole process, so call it before any thread starts.
    """
    for spec in filter(None, map(find_spec, set(packages) - sys.modules.keys())):
        package = sys.modules[spec.name] = module_from_spec(spec)
        vars(package)["__getattr__"] = partial(_finish_import, package)


def _finish_import(package: ModuleType, name: str) -> object:
    del vars(package)["__getattr__"]
    return getattr(reload(package), name)
