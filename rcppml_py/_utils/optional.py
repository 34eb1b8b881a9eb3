"""Imports of optional dependencies."""

import importlib
from typing import Any


def import_optional(name: str, extra: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        command = f"pip install '.[{extra}]'"
        raise ImportError(f"{error.name} is required: in a clone of rcppml_py, run {command}") from error
