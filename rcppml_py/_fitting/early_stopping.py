"""Stopping rules on a sequence of test losses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rcppml_py._utils.types import Floats


def has_stalled(losses: Sequence[float], max_stalled_count: int) -> bool:
    """Whether the last `max_stalled_count` losses are all after the first minimum. NaN is no improvement."""
    best_index = int(np.argmin(np.where(np.isnan(losses), np.inf, losses)))
    return len(losses) - 1 - best_index >= max_stalled_count


def run_until_no_improvement(losses: Iterable[float], max_stalled_count: int) -> Floats:
    """Consumes `losses` until `max_stalled_count` consecutive values do not improve on the minimum."""
    history: list[float] = []
    for loss in losses:
        history.append(loss)
        if has_stalled(history, max_stalled_count):
            break
    return np.array(history)


@dataclass
class EarlyStopping:
    """Tracks the training and test losses."""

    tolerance: float
    max_stalled_iterations: int
    train: list[float] = field(default_factory=list)
    test: list[float] = field(default_factory=list)
    best_iter: int = 0
    change: float = 0
    has_stopped: bool = False

    def record(self, train: float, test: float) -> bool:
        """Returns whether this is the best iteration so far."""
        is_best = not self.test or test < self.test[self.best_iter - 1]
        self.train.append(train)
        self.test.append(test)
        if is_best:
            self.best_iter = len(self.test)
        if self.max_stalled_iterations > 0 and has_stalled(self.test, self.max_stalled_iterations):
            self.has_stopped = True
        elif len(self.test) > 1:
            self.change = abs(self.test[-2] - test) / (abs(self.test[-2]) or 1)
            self.has_stopped = self.change < self.tolerance
        return is_best

    def get_fields(self, returned_iter: int) -> dict[str, Any]:
        """The entries of `misc`, for the model of iteration `returned_iter`."""
        return {
            "loss": self.train[returned_iter - 1],
            "train_loss": self.train[returned_iter - 1],
            "test_loss": self.test[self.best_iter - 1],
            "best_iter": self.best_iter,
            "tol": self.change,
            "loss_history": np.array(self.train),
            "test_loss_history": np.array(self.test),
        }
