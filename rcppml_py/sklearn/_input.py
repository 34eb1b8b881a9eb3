"""scikit-learn's validation of X, which also records or verifies the feature names."""

from typing import Any

import numpy as np
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from rcppml_py._arrays.named import attach_names
from rcppml_py._data.open import StreamedMatrix


def validate_and_transpose(estimator: Any, X: Any, *, is_fit: bool, min_samples: int = 1) -> Any:
    """Return a features x samples view of X, with the feature names."""
    if isinstance(X, StreamedMatrix):
        raise TypeError(
            "X must be samples x features in memory, not a stream; pass X.to_memory().T, "
            "or pass the stream to rml.nmf or rml.nb_depth_model"
        )
    if not is_fit:
        check_is_fitted(estimator)
    input_tags = get_tags(estimator).input_tags
    X = validate_data(
        estimator,
        X,
        reset=is_fit,
        accept_sparse=("csr", "csc"),
        dtype="numeric",
        ensure_all_finite="allow-nan" if input_tags.allow_nan else True,
        ensure_non_negative=input_tags.positive_only,
        ensure_min_samples=min_samples,
    )
    return attach_names(X.T, getattr(estimator, "feature_names_in_", None))


def cast_to_input_precision(data: Any, result: Any) -> Any:
    return np.asarray(result, dtype=np.float32 if data.dtype == np.float32 else np.float64)
