"""The entries that cross-validation holds out."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._utils.random import get_splitmix_state

type HoldoutKind = Literal["groups", "entries"]

_MIN_GROUP_COUNT = 50
# A smaller fraction needs too many groups. Above the maximum, the training entries form a narrow band of
# groups, which identifies the factors less well than scattered entries do.
_MIN_GROUPED_FRACTION, _MAX_GROUPED_FRACTION = 0.001, 0.5


@dataclass(frozen=True)
class Holdout:
    """A split of the entries, as defined in ``cpp/core/holdout.hpp``."""

    seed: int
    threshold: int
    group_count: int = 0

    @classmethod
    def from_fraction(cls, seed: int, fraction: float, kind: HoldoutKind = "groups") -> Self:
        """A fraction that groups do not support is split by entries, whatever `kind` is."""
        if kind == "entries" or not _MIN_GROUPED_FRACTION <= fraction <= _MAX_GROUPED_FRACTION:
            return cls(seed, math.floor(Fraction(fraction) * 2**64))
        ratio = Fraction(fraction).limit_denominator(max(2 * _MIN_GROUP_COUNT, math.ceil(1 / fraction)))
        multiple = math.ceil(_MIN_GROUP_COUNT / ratio.denominator)
        return cls(seed, multiple * ratio.numerator, multiple * ratio.denominator)

    @property
    def kind(self) -> HoldoutKind:
        return "groups" if self.group_count else "entries"

    def to_core(self, part: _core.Part) -> _core.Holdout:
        return _core.Holdout(part, get_splitmix_state(self.seed), self.threshold, self.group_count)

    def contains(self, rows: NDArray[Any], columns: NDArray[Any]) -> NDArray[np.bool_]:
        core = self.to_core(_core.Part.test)
        key_sums = np.add(core.get_keys(0, rows), core.get_keys(1, columns), dtype=np.uint64)
        return np.asarray(core.contains_key_sums(key_sums))
