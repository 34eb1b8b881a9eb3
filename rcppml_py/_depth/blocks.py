"""Means, variances and residuals of a depth model on a dense block of genes x cells."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rcppml_py import _core
from rcppml_py._utils.types import Floats
from rcppml_py._utils.validation import check_choice, check_positive

type ResidualType = Literal["response", "pearson", "deviance"]


@dataclass(frozen=True)
class Block:
    log_mean: Floats
    alpha: Floats

    def mean(self) -> Floats:
        with np.errstate(over="ignore"):
            return np.exp(self.log_mean)

    def variance(self) -> Floats:
        mean, alpha = self.mean(), self.alpha[:, None]
        with np.errstate(over="ignore"):
            mean *= 1 + np.multiply(alpha, mean, out=np.zeros_like(mean), where=alpha > 0)
        return mean

    def compute_log_pmf(self, counts: Floats, threads: int) -> Floats:
        return _core.depth.log_pmf(counts, self.log_mean, self.alpha, threads)

    def compute_residuals(
        self, counts: Floats, threads: int, residual_type: ResidualType, clip: float | None
    ) -> Floats:
        mean = self.mean()
        residuals = counts - mean
        if residual_type == "pearson":
            # Clipping avoids 0 / 0 and inf / inf for genes without a finite estimate.
            mean = np.clip(mean, 1e-300, 1e100, out=mean)
            residuals = np.maximum(residuals, -mean) / np.sqrt(mean * (1 + self.alpha[:, None] * mean))
        if residual_type == "deviance":
            deviance = _core.depth.deviance(counts, self.log_mean, self.alpha, threads)
            residuals = np.copysign(np.sqrt(deviance), residuals)
        return residuals if clip is None else np.clip(residuals, -clip, clip, out=residuals)


def validate_clip(residual_type: Any, clip: float | None) -> float | None:
    check_choice("type", residual_type, ("response", "pearson", "deviance"))
    if clip is not None and residual_type != "pearson":
        raise ValueError(f'clip applies only to type="pearson", not to type={residual_type!r}')
    return None if clip is None else check_positive("clip", clip)
