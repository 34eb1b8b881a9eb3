"""The training cells' metadata, and the likelihood-ratio tests that refit the model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcppml_py._arrays.labels import Labels
from rcppml_py._data.dataset import Dataset
from rcppml_py._depth.covariates import Covariates
from rcppml_py._depth.design import build_design
from rcppml_py._depth.genes import fit_genes
from rcppml_py._utils.types import Floats, Names


@dataclass(frozen=True, repr=False)
class Training:
    depth: Floats
    covariates: Covariates
    totals: Floats  # of each cell
    is_depth_from_totals: bool
    fixed_alpha: Floats | None
    checksum: str | None = None  # of the counts; None in models from release 0.2.1 and earlier
    cell_names: Names = None
    has_default_index: tuple[bool, bool] = (False, False)  # of the genes and the cells

    def __repr__(self) -> str:
        return f"<{len(self.depth)} cells>"

    @property
    def cell_labels(self) -> Labels:
        return range(len(self.depth)) if self.has_default_index[1] else self.cell_names

    def refit(
        self, counts: Dataset, *, is_offset: bool = False, is_quadratic: bool = False
    ) -> dict[str, NDArray[Any]]:
        design = build_design(self.depth, self.covariates, is_offset=is_offset, is_quadratic=is_quadratic)
        return fit_genes(counts, design, self.fixed_alpha)

    def test_slope(self, counts: Dataset) -> dict[str, NDArray[Any]]:
        full, offset = self.refit(counts), self.refit(counts, is_offset=True)
        return {"beta1": full["coefficients"][:, -1], **self._compare_fits(full, offset, full["status"])}

    def test_curvature(self, counts: Dataset) -> dict[str, NDArray[Any]]:
        linear, quadratic = self.refit(counts), self.refit(counts, is_quadratic=True)
        is_unconverged = (linear["status"] == "ok") & ~quadratic["converged"]
        status = np.where(is_unconverged, "not_converged", linear["status"])
        curvature = quadratic["coefficients"][:, -2]
        return {"curvature": curvature, **self._compare_fits(quadratic, linear, status)}

    def compute_critical_value(self, level: float, coefficient_count: int) -> float:
        """The half-width of a confidence interval, in standard errors."""
        from scipy import stats

        if self.fixed_alpha is not None:
            return float(stats.norm.isf((1 - level) / 2))
        residual_df = self._get_residual_df(coefficient_count)
        # The square root corrects the downward bias of the maximum-likelihood variance.
        return float(stats.t.isf((1 - level) / 2, residual_df) * np.sqrt(len(self.depth) / residual_df))

    def _get_residual_df(self, coefficient_count: int) -> int:
        if len(self.depth) <= coefficient_count:
            raise ValueError(
                f"{len(self.depth)} cells and {coefficient_count} coefficients leave no residual degrees of "
                "freedom to estimate alpha; remove covariates or fit with alpha="
            )
        return len(self.depth) - coefficient_count

    def _compare_fits(
        self, full: dict[str, NDArray[Any]], null: dict[str, NDArray[Any]], status: NDArray[Any]
    ) -> dict[str, NDArray[Any]]:
        from scipy import stats

        is_tested = status == "ok"
        statistic = np.where(is_tested, np.maximum(2 * (full["loglik"] - null["loglik"]), 0), np.nan)
        if self.fixed_alpha is None:
            # Exact for a Gaussian model with estimated variance, and tends to chi-squared as cells increase.
            residual_df = self._get_residual_df(full["coefficients"].shape[1])
            p_value = stats.f.sf(residual_df * np.expm1(statistic / len(self.depth)), 1, residual_df)
        else:
            p_value = stats.chi2.sf(statistic, 1)
        fdr = p_value.copy()
        fdr[is_tested] = stats.false_discovery_control(p_value[is_tested])
        return {"statistic": statistic, "p_value": p_value, "fdr": fdr, "status": status}
