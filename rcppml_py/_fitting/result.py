"""The base class of the NMF and SVD results."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rcppml_py._arrays.selection import IndexSelector, resolve_indices
from rcppml_py._utils.types import Names


class FactorResult(ABC):
    """A dataclass whose first four fields are its two factors, d and `misc`."""

    factor_names: Sequence[str]
    rownames: Names
    colnames: Names

    @property
    def dimnames(self) -> tuple[Names, Names]:
        """The data's row and column names, each None if it had none."""
        return self.rownames, self.colnames

    def subset(self, i: IndexSelector) -> Self:
        """The factors selected by position, name, slice or boolean mask, in that order."""
        names = list(self.factor_names)
        indices = resolve_indices("factor", i, len(names), names)
        if not len(indices):
            raise ValueError("i selects no factor")
        return self._select_factors(indices, [names[index] for index in indices])

    @abstractmethod
    def _select_factors(self, indices: NDArray[np.intp], names: list[str]) -> Self: ...

    def __getitem__(self, key: Any) -> Any:
        """A field by name, or else the factors that `subset` selects."""
        if not isinstance(key, str) or key in self.factor_names:
            return self.subset(key)
        if key not in (*list(self.__dataclass_fields__)[:4], *self.misc.__dataclass_fields__):
            raise KeyError(f"no factor or field {key!r}; the factors are {', '.join(self.factor_names)}")
        return getattr(self, key)

    def __getattr__(self, name: str) -> Any:
        misc = vars(self).get("misc")  # absent during unpickling
        if misc is None or name not in misc.__dataclass_fields__:
            raise AttributeError(f"an {type(self).__name__} has no field {name!r}")
        return misc[name]

    def _format_head(self, n: int, **frames: pd.DataFrame) -> str:
        tables = (
            f"{name}\n{frame.iloc[:n, :n].to_string(float_format='{:.4g}'.format)}"
            for name, frame in frames.items()
        )
        return "\n\n".join([repr(self), *tables])
