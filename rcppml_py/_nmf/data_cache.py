"""The data that consecutive fits of one call share."""

from collections.abc import Callable

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._fitting.holdout import Holdout


class DataCache:
    """The training set of one hold-out, or all the data, which is laid out once for every rank and start."""

    def __init__(self, data: Dataset, holdout: Holdout | None) -> None:
        self.holdout = holdout
        self.data = data.with_training_set(holdout.to_core(_core.Part.train)) if holdout else data
        self._loaded: dict[tuple[float, bool], _core.Data] = {}

    def load(
        self, load_data: Callable[[float, bool], _core.Data], data_scale: float, is_single_precision: bool
    ) -> _core.Data:
        key = data_scale, is_single_precision
        # A fit that promoted the precision must not change the results of later fits.
        if key not in self._loaded or self._loaded[key].is_single_precision != is_single_precision:
            self._loaded.clear()
            self._loaded[key] = load_data(*key)
        return self._loaded[key]
