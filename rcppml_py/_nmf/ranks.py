"""The results of comparing ranks by cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._utils.result import Result


class RankTable(pd.DataFrame):
    """A data frame with a row for each replicate and rank.

    `train_mse` and `test_mse` are the mean loss of the family that `loss_type` names, despite R's names.
    Ranks are compared by `rank_loss`, which is `test_mse` except where a dispersion was fitted: see `Misc`.
    """

    @property
    def _constructor(self) -> Callable[..., Any]:
        return RankTable

    @property
    def by_rank(self) -> pd.DataFrame:
        """For each rank, the mean loss and its standard deviation over the replicates."""
        losses = pd.DataFrame(
            {"k": self["k"], "loss": self["rank_loss" if "rank_loss" in self else "test_mse"]}
        )
        return losses.groupby("k").agg(loss=("loss", "mean"), sd=("loss", "std"), replicates=("loss", "size"))

    @property
    def best_k(self) -> int:
        """The rank with the minimum mean loss."""
        return int(self.by_rank.sort_values("loss", kind="stable").index[0])

    def _has_required_columns(self) -> bool:
        return not self.empty and {"rep", "k", "test_mse"} <= set(self.columns)

    def _repr_html_(self) -> str:
        footer = f"<p>best_k: {self.best_k}</p>" if self._has_required_columns() else ""
        return self.to_html(max_rows=60, border=0) + footer

    def __repr__(self) -> str:
        if not self._has_required_columns():
            return super().__repr__()
        rows = pd.DataFrame(self).dropna(axis="columns", how="all").to_string(max_rows=60)
        summary = f"\n\n{self.by_rank}" if self["rep"].nunique() > 1 else ""
        return f"{rows}{summary}\n\nbest_k: {self.best_k}"


def build_rank_row(replicate: int, k: int, misc: Any) -> dict[str, Any]:
    means = {
        f"mean_{name}": np.mean(misc[name]) if name in misc else np.nan for name in ("theta", "dispersion")
    }
    return {
        "rep": replicate,
        "k": k,
        "train_mse": misc.train_loss,
        "test_mse": misc.test_loss,
        "best_iter": misc.best_iter,
        "total_iter": misc.iter,
        **means,
        "loss_type": misc.loss_type,
        "rank_loss": misc.test_loss if misc.rank_loss is None else misc.rank_loss,
    }


@dataclass(frozen=True, eq=False, repr=False)
class RankSearch(Result):
    """The result of the rank search of ``k="auto"``, or of `find_programs` with several ranks.

    Attributes:
        k_low, k_high: The ranks that bracket `k_optimal`, or -1 if the test loss never increased.
        table: The trials.
        min_support, mean_support: From `find_programs`, Series of the factors' support, indexed by rank.
    """

    k_optimal: int
    k_low: int
    k_high: int
    overfitting_detected: bool
    table: RankTable | None = None
    min_support: "pd.Series[float] | None" = None
    mean_support: "pd.Series[float] | None" = None
