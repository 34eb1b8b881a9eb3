"""`training_logger` and `export_log`."""

import csv
from collections.abc import Mapping
from typing import Any

import pandas as pd

from rcppml_py._api.assessment import build_classifier
from rcppml_py._guided.classification import LayerClassifier
from rcppml_py._guided.estimators import ClassifierOptions
from rcppml_py._guided.training_log import TrainingLogger, escape_formulas, require_logger
from rcppml_py._utils.atomic_write import PathLike, open_atomic_write
from rcppml_py._utils.options import Compat, resolve_thread_count
from rcppml_py._utils.validation import check_choice, check_flag, check_integer

_CLASSIFIER_DEFAULTS = {"labels": None, "test_idx": None, "k": 5, "side": "H", "layer": None, "method": "knn"}
_METHODS = {"knn": "knn", "logistic": "logistic", "rf": "random_forest"}
_SEED, _TEST_FRACTION = 42, 0.2


def training_logger(
    log_loss: bool = True,
    log_norms: bool = False,
    log_classifier: Mapping[str, Any] | None = None,
    interval: int = 1,
    *,
    compat: Compat | None = None,
) -> TrainingLogger:
    """A log to pass to a factor graph's ``fit(net, logger=)``. Logging changes no fitted value.

    Args:
        log_loss: Record `total_loss`, and `loss_L1`, `loss_L2`, ... for the layers in order.
        log_norms: Record each layer's Frobenius norms, its fractions of zeros, and statistics of its d.
        log_classifier: Record a classifier's test metrics. The keys are `labels`, which is required;
            `test_idx` and `k`, as for `classify_embedding`; `side`, "H" (the default) to classify the
            columns of H or "W" for the rows of W; `layer`, a name or an index, by default the last; and
            `method`, "knn" (the default), "logistic" or "rf".
        interval: Record the multiples of this iteration number, and the last iteration.
        compat: The mode of the classifier; see `options`.
    """
    return TrainingLogger(
        check_flag("log_loss", log_loss),
        check_flag("log_norms", log_norms),
        None if log_classifier is None else _parse_classifier(log_classifier, compat),
        check_integer("interval", interval, 1),
    )


def _parse_classifier(settings: Mapping[str, Any], compat: Compat | None) -> LayerClassifier:
    if not isinstance(settings, Mapping):
        raise TypeError(
            f"log_classifier must be a dict with the key 'labels', not a {type(settings).__name__}"
        )
    for key in settings:
        check_choice("a key of log_classifier", key, _CLASSIFIER_DEFAULTS)
    values: dict[str, Any] = {**_CLASSIFIER_DEFAULTS, **settings}
    if values["labels"] is None:
        raise ValueError("log_classifier needs the key 'labels'")
    method = _METHODS[check_choice("method", values["method"], _METHODS)]
    options = ClassifierOptions(method, _SEED, resolve_thread_count(None), check_integer("k", values["k"], 1))
    layer = -1 if values["layer"] is None else values["layer"]
    return LayerClassifier(
        build_classifier(values["labels"], _TEST_FRACTION, values["test_idx"], options, compat),
        check_choice("side", values["side"], ("H", "W")),
        layer if isinstance(layer, str) else check_integer("layer", layer, -(2**31)),
    )


def export_log(logger: TrainingLogger, file: PathLike) -> pd.DataFrame:
    """Writes ``logger.to_frame()`` to a UTF-8 CSV file, which is replaced atomically, and returns the table.

    In the file, a column name that a spreadsheet would evaluate as a formula starts with an apostrophe.
    """
    table = require_logger(logger).to_frame()
    with open_atomic_write(file) as output:
        table.rename(columns=escape_formulas).to_csv(output, index=False, quoting=csv.QUOTE_NONNUMERIC)
    return table
