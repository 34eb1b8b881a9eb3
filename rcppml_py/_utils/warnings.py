"""Warnings attributed to the first stack frame outside the package."""

import os
import warnings
from pathlib import Path

_PACKAGE_PREFIX = f"{Path(__file__).parents[1]}{os.sep}"


class ConvergenceWarning(UserWarning):
    """A fit reached `maxit` before it converged."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    warnings.warn(message, category, skip_file_prefixes=(_PACKAGE_PREFIX,))
