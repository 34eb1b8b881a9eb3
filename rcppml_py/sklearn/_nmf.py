"""`nmf` as a transformer."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_array, check_random_state
from sklearn.utils.validation import check_is_fitted

from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.nmf import nmf
from rcppml_py._api.projection import predict
from rcppml_py._api.scoring import evaluate
from rcppml_py._utils.types import DispersionMode, Floats, LossName, Pair, ZeroInflation
from rcppml_py.sklearn._input import cast_to_input_precision, validate_and_transpose

_ADAPTER_PARAMETERS = "n_components", "max_iter", "random_state", "mask_zeros", "nmf_options"


class NMF(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Non-negative matrix factorization: the mean of X is ``transform(X) @ components_``. NaN is masked.

    Parameters not described here are those of `rcppml_py.nmf` on the transpose of X: a "row" is a feature,
    a "col" is a sample, and a pair is (for the components, for the scores).

    Args:
        n_components: The number of factors, or "auto" to select it by cross-validation.
        max_iter: The maximum number of iterations; by default, that of `nmf`.
        random_state: An integer is passed as `seed`. A `RandomState` generates the seed, and None
            uses NumPy's global `RandomState`.
        mask_zeros: Treat zeros as missing values.
        nmf_options: Additional options of `nmf`, for the fit.

    Attributes:
        components_: Factors x features, each summing to 1.
        n_components_: The number of factors.
        n_iter_: The number of iterations run.
        loss_: The final loss.
        model_: The `NMFModel`, with the dispersions.
    """

    def __init__(
        self,
        n_components: int | Literal["auto"] = 2,
        *,
        loss: LossName | Literal["auto"] = "mse",
        tol: float = 1e-4,
        max_iter: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        L1: Pair = 0,
        L2: Pair = 0,
        nonneg: bool | Sequence[bool] = True,
        dispersion: DispersionMode = "per_row",
        zi: ZeroInflation = "none",
        tweedie_power: float | None = None,
        robust: bool | float | str = False,
        mask_zeros: bool = False,
        threads: int | None = None,
        verbose: bool | None = None,
        nmf_options: dict[str, Any] | None = None,
    ) -> None:
        self.n_components = n_components
        self.loss = loss
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state
        self.L1 = L1
        self.L2 = L2
        self.nonneg = nonneg
        self.dispersion = dispersion
        self.zi = zi
        self.tweedie_power = tweedie_power
        self.robust = robust
        self.mask_zeros = mask_zeros
        self.threads = threads
        self.verbose = verbose
        self.nmf_options = nmf_options

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the components. `y` is ignored."""
        self._fit(validate_and_transpose(self, X, is_fit=True))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Learn the components, and return X's scores, which equal `transform`'s as the fit converges."""
        data = validate_and_transpose(self, X, is_fit=True)
        self._fit(data)
        # The fitted h equals the projection of X only for a converged, unpenalized fit.
        is_unpenalized = not (np.any(self.L1) or np.any(self.L2) or self.robust or self.nmf_options)
        can_reuse_h = is_unpenalized and self.model_.misc.converged and self.model_.misc.compat == "default"
        return cast_to_input_precision(
            data, _get_scores(self.model_) if can_reuse_h else self._solve_scores(data)
        )

    def transform(self, X: Any) -> Any:
        """Return samples x factors. Each sample's scores minimize the fitted loss, independently."""
        data = validate_and_transpose(self, X, is_fit=False)
        return cast_to_input_precision(data, self._solve_scores(data))

    def inverse_transform(self, X: Any) -> Any:
        """Return the fitted mean, samples x features, for the scores X."""
        check_is_fitted(self)
        return check_array(X, accept_sparse=True) @ self.components_

    def score(self, X: Any, y: Any = None) -> float:
        """Return the negated mean loss (see `evaluate`) of X's projection; it usually grows with the rank."""
        data = validate_and_transpose(self, X, is_fit=False)
        model = self._project(data)
        return -evaluate(model, data, self._mask, loss=model.misc.loss_type, threads=self.threads)

    def _fit(self, data: Any) -> None:
        if np.ndim(self.n_components) or self.n_components is None:
            raise ValueError(f'n_components must be one number or "auto", not {self.n_components!r}')
        options = {key: value for key, value in self.get_params().items() if key not in _ADAPTER_PARAMETERS}
        if self.loss not in ("tweedie", "auto"):
            options["tweedie_power"] = None  # a grid search over `loss` keeps it fixed
        self.model_: NMFModel = nmf(
            data,
            self.n_components,
            maxit=self.max_iter,
            seed=self._resolve_seed(),
            mask=self._mask,
            **options,
            **(self.nmf_options or {}),
        )
        self.components_ = cast_to_input_precision(data, self.model_.w.T)
        self.n_components_ = self._n_features_out = len(self.components_)
        self.n_iter_, self.loss_ = self.model_.misc.iter, self.model_.misc.loss

    def _solve_scores(self, data: Any) -> Floats:
        """Return the projection's scores, such that no sample's depend on the rest of the batch."""
        if self._has_observed_entries(data):
            return _get_scores(self._project(data))
        # `predict` rejects a fully masked batch, so an observed sample is appended and its scores discarded.
        ones = np.ones((data.shape[0], 1))
        padded = sparse.hstack([data, ones], "csc") if sparse.issparse(data) else np.hstack([data, ones])
        return _get_scores(self._project(padded))[:-1]

    def _has_observed_entries(self, data: Any) -> bool:
        values = np.asarray(data if isinstance(data, np.ndarray) else data.data)
        if self.mask_zeros or self.model_.misc.mask_zeros:
            return bool(np.any(values, where=~np.isnan(values)))
        return bool(np.count_nonzero(np.isnan(values)) < math.prod(data.shape))

    def _project(self, data: Any) -> NMFModel:
        # R's predict applies d twice, which would scale these scores differently from the fitted ones.
        model: NMFModel = predict(self.model_, data, mask=self._mask, threads=self.threads, compat="default")
        return model

    def _resolve_seed(self) -> Any:
        if isinstance(self.random_state, Integral):
            return self.random_state
        return check_random_state(self.random_state).randint(2**31 - 1)

    @property
    def _mask(self) -> list[str]:
        return ["NA", "zeros"] if self.mask_zeros else ["NA"]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.input_tags.positive_only = self.loss not in ("mse", "auto")
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _get_scores(model: NMFModel) -> Floats:
    return model.h.T * model.d
