"""Reports a fit's iterations to a training logger."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from rcppml_py._arrays.labels import Labels
from rcppml_py._graph.result import LayerResult


class Logger(Protocol):
    sample_labels: Labels  # by which it pairs labels with the scores

    def begin(self, layer_names: list[str]) -> None: ...

    def is_due(self, iteration: int, is_last: bool) -> bool: ...

    def record(self, iteration: int, total_loss: float, layers: Mapping[str, Any]) -> None: ...


class IterationLog:
    """An iteration is known to be the last only after the fit, so `finish` records it if `report` did not."""

    def __init__(self, logger: Logger | None, layer_names: Iterable[str]) -> None:
        self.logger, self._iteration, self._is_recorded = logger, 0, False
        if logger is not None:
            logger.begin(list(layer_names))

    def set_sample_labels(self, labels: Labels) -> None:
        if self.logger is not None:
            self.logger.sample_labels = labels

    def report(self, total_loss: float, get_layers: Callable[[], dict[str, LayerResult]]) -> None:
        self._iteration += 1
        self._is_recorded = self._record(total_loss, get_layers, is_last=False)

    def finish(self, total_loss: float, get_layers: Callable[[], dict[str, LayerResult]]) -> None:
        self._iteration = max(self._iteration, 1)
        if not self._is_recorded:
            self._record(total_loss, get_layers, is_last=True)

    def _record(
        self, total_loss: float, get_layers: Callable[[], dict[str, LayerResult]], is_last: bool
    ) -> bool:
        if self.logger is None or not self.logger.is_due(self._iteration, is_last):
            return False
        self.logger.record(self._iteration, total_loss, get_layers())
        return True
