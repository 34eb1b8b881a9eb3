"""`reconstruct`, `variance_explained` and the prediction of an SVD."""

import numpy as np

from rcppml_py._api.labelled_arguments import get_pairing
from rcppml_py._api.modes import get_mode
from rcppml_py._arrays.convert import promote_to_matrix
from rcppml_py._core import ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._svd.operators import StandardizedOperator, require_usable_values
from rcppml_py._svd.postprocessing import SVDView
from rcppml_py._svd.result import SVDResult
from rcppml_py._svd.row_scaling import ScalingOptions
from rcppml_py._utils.options import Compat, resolve_thread_count
from rcppml_py._utils.types import Floats, MatrixLike


def get_model_view(model: SVDResult, compat: Compat | None) -> SVDView:
    if not isinstance(model, SVDResult):
        raise TypeError(f"the model must be a result of svd() or pca(), not {type(model).__name__}")
    return get_mode(compat or model.misc.compat).svd_view(model)


def reconstruct(x: SVDResult, *, compat: Compat | None = None) -> Floats:
    """The fitted matrix, dense, with any centring and scaling undone.

    Args:
        x: The result of `svd` or `pca`.
        compat: See `options`. The mode defaults to the model's.
    """
    get_row_sds = get_model_view(x, compat).get_row_sds()
    fitted = (x.u * x.d if get_row_sds is None else x.u * x.d * get_row_sds[:, None]) @ x.v.T
    if x.misc.row_means is not None:
        fitted += np.asarray(x.misc.row_means)[:, None]
    return np.asarray(fitted)


def variance_explained(x: SVDResult, *, compat: Compat | None = None) -> Floats:
    """The decrease in squared error from each successive factor, divided by the total sum of squares.

    For an unconstrained SVD that is ``d**2 / misc.frobenius_norm_sq``.

    Args:
        x: The result of `svd` or `pca`.
        compat: See `options`. The mode defaults to the model's.
    """
    improvements = get_model_view(x, compat).compute_improvements()
    return improvements / (x.misc.frobenius_norm_sq or improvements.sum() or 1)


def predict(
    x: SVDResult, newdata: MatrixLike, *, threads: int | None = None, compat: Compat | None = None
) -> Floats:
    """The u of new rows: ``newdata @ v / d``, after centring and scaling each row by its mean and sd.

    No constraint or penalty of the fit applies.

    Args:
        x: The result of `svd` or `pca`.
        newdata: New rows over the model's columns, which are matched by name; a vector is one row.
        compat, threads: See `options`. The mode defaults to the model's.
    """
    scaling = ScalingOptions(x.misc.centered, get_model_view(x, compat).get_row_sds() is not None)
    threads = resolve_thread_count(threads)
    data = Dataset.from_matrix(promote_to_matrix(newdata, (1, -1)), threads, "newdata")
    if data.shape[1] != len(x.v):
        raise ValueError(
            f"newdata must be new rows with the model's {len(x.v)} columns, not of shape {data.shape}"
            + "; to score new columns, centre and scale them and multiply by u" * (data.shape[0] == len(x.u))
        )
    pairing = get_pairing(get_mode(compat or x.misc.compat))
    columns = range(len(x.v)) if x.has_default_index[1] else x.colnames
    order = pairing.match("the model", columns, data.labels[1], "same", "newdata")
    if data.stats.missing_count:
        raise ValueError(f"newdata contains {data.stats.missing_count} NaN")
    require_usable_values(data)
    # A factor whose d is at the level of rounding error has an arbitrary direction, so it is set to zero.
    reciprocal = np.divide(1, x.d, out=np.zeros(len(x.d)), where=x.d > 1e-14 * x.d.max())
    v = x.v if order is None else x.v[order]
    return StandardizedOperator.from_dataset(data, scaling).multiply(ROWS, v) * reciprocal
