"""The per-iteration log of a factor graph's fit."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rcppml_py._arrays.labels import Labels
from rcppml_py._utils.types import Floats

# A spreadsheet evaluates a cell that starts with one of these operators. It may also split cells at ";".
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


class LayerState(Protocol):
    """A layer during a fit. `W` is an array, or a dict of arrays by input."""

    @property
    def W(self) -> Any: ...
    @property
    def d(self) -> Any: ...
    @property
    def H(self) -> Any: ...
    @property
    def loss(self) -> float: ...


class LayerScorer(Protocol):
    """Computes additional columns of the log."""

    def select_layer(self, layer_names: Sequence[str]) -> str: ...
    def score_layer(self, layer: LayerState, sample_labels: Labels) -> dict[str, float]: ...


class TrainingLogger:
    """The log of the last fit that it was passed to. `training_logger` creates one."""

    def __init__(
        self,
        log_loss: bool = True,
        log_norms: bool = False,
        scorer: LayerScorer | None = None,
        interval: int = 1,
    ) -> None:
        self.log_loss, self.log_norms, self.interval = log_loss, log_norms, interval
        self.layer_names: list[str] = []
        self.sample_labels: Labels = None  # set by the fit after `begin`, to pair labels by name
        self.entries: list[dict[str, float]] = []
        self._scorer, self._start_time = scorer, time.perf_counter()

    def begin(self, layer_names: Sequence[str]) -> None:
        """Called by the fit before its first iteration. Discards the entries of an earlier fit."""
        if self._scorer:
            self._scorer.select_layer(list(layer_names))  # an unknown layer raises before the fit starts
        self.layer_names, self.entries, self._start_time = list(layer_names), [], time.perf_counter()
        self.sample_labels = None

    def is_due(self, iteration: int, is_last: bool) -> bool:
        """Whether the fit must call `record` for this iteration, counted from 1."""
        return is_last or iteration % self.interval == 0

    def record(self, iteration: int, total_loss: float, layers: Mapping[str, LayerState]) -> None:
        """Appends one entry, and retains no reference to the factors."""
        entry = {"iteration": iteration, "wall_sec": time.perf_counter() - self._start_time}
        if self.log_loss:
            entry["total_loss"] = float(total_loss)
            for number, name in enumerate(self.layer_names, 1):
                entry[f"loss_L{number}"] = float(layers[name].loss)
        if self.log_norms:
            for name in self.layer_names:
                entry |= {f"{name}_{key}": value for key, value in _compute_norms(layers[name]).items()}
        if self._scorer:
            layer = layers[self._scorer.select_layer(self.layer_names)]
            entry |= self._scorer.score_layer(layer, self.sample_labels)
        if self.entries and self.entries[-1]["iteration"] == iteration:
            self.entries.pop()  # a fit may detect only afterwards that an iteration was its last
        self.entries.append(entry)

    def to_frame(self) -> pd.DataFrame:
        """One row for each logged iteration."""
        if not self.entries:
            return pd.DataFrame({"iteration": np.empty(0, dtype=np.int64), "wall_sec": np.empty(0)})
        return pd.DataFrame(self.entries)

    def __repr__(self) -> str:
        return f"<training log of {len(self.entries)} iterations, interval={self.interval}>"


def require_logger(logger: object) -> TrainingLogger:
    if not isinstance(logger, TrainingLogger):
        raise TypeError(f"logger must come from training_logger(), not be a {type(logger).__name__}")
    return logger


def stack_loadings(layer: LayerState) -> Any:
    """W, with the inputs of a multi-modal layer stacked by row."""
    return np.vstack(list(layer.W.values())) if isinstance(layer.W, Mapping) else layer.W


def escape_formulas(name: str) -> str:
    """Inserts the apostrophe that makes a spreadsheet read `name` as text."""
    return _FORMULA_START.sub(r"\1'", name)


def _compute_norms(layer: LayerState) -> dict[str, float]:
    w: Floats = np.asarray(stack_loadings(layer))
    d, h = np.asarray(layer.d), np.asarray(layer.H)
    norms = {
        "W_frobenius": np.linalg.norm(w),
        "H_frobenius": np.linalg.norm(h),
        "d_sum": d.sum(),
        "d_max": d.max(),
        "d_min": d.min(),
        "W_sparsity": np.mean(w == 0),
        "H_sparsity": np.mean(h == 0),
    }
    return {key: float(value) for key, value in norms.items()}
