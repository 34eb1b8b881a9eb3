"""R's comparison of families, which treats each fit's loss as a negative log-likelihood."""

import numpy as np

from rcppml_py._compat.nmf import RNMFStrategy
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.selection import SelectionStrategy

_SUPPORTED_LOSSES = ["mse", "gp", "nb"]


class RSelectionStrategy(SelectionStrategy):
    nmf_strategy = RNMFStrategy

    def prepare(self, data: Dataset, mask: Mask) -> tuple[Dataset, Mask]:
        return data, mask

    def get_sample_size(self) -> int:
        stats, (m, n) = self.data.stats, self.data.shape
        return stats.nonzeros + stats.missing_count if self.data.is_sparse else m * n

    def get_supported_losses(self) -> list[str]:
        return _SUPPORTED_LOSSES

    def select_losses(self, names: list[str]) -> list[str]:
        if "poisson" in names:
            raise ValueError(
                'with compat="R" distributions cannot include "poisson", which R does not compare'
            )
        if supported := [name for name in names if name in _SUPPORTED_LOSSES]:
            return supported
        raise ValueError(
            f'with compat="R" distributions must include one of {_SUPPORTED_LOSSES}, not {names}'
        )

    def fit(self, name: str) -> NMFResult:
        return self.fit_with_loss(loss=name)

    def score(self, model: NMFResult, names: list[str]) -> tuple[float, float]:
        (m, n, k), sample_size = model.dim, self.get_sample_size()
        if model.loss_type != "mse":
            return model.loss, k * (m + n) + m
        return sample_size / 2 * (1 + np.log(2 * np.pi * model.loss / sample_size)), k * (m + n) + 1
