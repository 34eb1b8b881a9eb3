"""The diagnostics' entry points."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from rcppml_py._api.labelled_arguments import parse_paired_mask
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.modes import get_mode
from rcppml_py._api.nmf import prepare_fit
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._data.dataset import Dataset
from rcppml_py._diagnostics.model_selection import ModelSelection, select_noise_model
from rcppml_py._diagnostics.results import DispersionDiagnosis, ScoreTest, ZeroInflationDiagnosis
from rcppml_py._diagnostics.strategy import (
    DEFAULT_CV_THRESHOLD,
    DEFAULT_EXCESS_ZERO_THRESHOLD,
    DEFAULT_MIN_MEAN,
    DiagnosticsStrategy,
)
from rcppml_py._nmf.scoring import open_model_data
from rcppml_py._nmf.selection import DistributionChoice
from rcppml_py._utils.options import Compat
from rcppml_py._utils.types import MaskLike, MatrixLike, Streaming
from rcppml_py._utils.validation import check_flag, check_number, check_positive


def _create_diagnostics(
    dataset: Dataset, model: NMFModel, mask: MaskLike, compat: Compat | None
) -> DiagnosticsStrategy:
    dataset = dataset.apply_mask(parse_paired_mask(mask, dataset, LabelPairing()))
    return get_mode(compat or model.misc.compat).diagnostics(dataset, model)


def _wrap_models(choice: DistributionChoice) -> DistributionChoice:
    return replace(choice, models={name: NMFModel.from_result(fit) for name, fit in choice.models.items()})


def auto_nmf_distribution(
    data: MatrixLike,
    k: int,
    distributions: str | Iterable[str] | None = None,
    criterion: Literal["bic", "aic"] = "bic",
    *,
    maxit: int | None = None,
    seed: Any = None,
    verbose: bool | None = None,
    distribution: str | Iterable[str] | None = None,
    compat: Compat | None = None,
    **options: Any,
) -> DistributionChoice:
    """Fits several noise models, and selects one by its information criterion.

    Each is scored by its full likelihood over all observed entries. On integer counts the Gaussian likelihood
    is the probability of rounding to each count. On other data gp and nb have no likelihood and are not
    selected.

    Args:
        data, k, maxit, seed: As for `nmf`. With ``compat="R"``, `maxit` is 50 by default.
        distributions: Names of losses, by default "mse", "gp" and "nb"; or "auto", for all that support the
            data.
        criterion: "bic" or "aic".
        distribution: An alias of `distributions`.
        compat, verbose: See `options`.
        **options: Passed to `nmf`. `zi` applies to gp and nb.
    """
    if distribution is not None and distributions is not None:
        raise TypeError("pass distributions or distribution, not both")
    if "loss" in options:
        raise TypeError("loss is not supported; pass the losses to compare as distributions")
    names = next(names for names in (distributions, distribution, ("mse", "gp", "nb")) if names is not None)
    mode = get_mode(compat)
    maxit = mode.selection_max_iterations if maxit is None else maxit
    inputs = prepare_fit(mode, data, k, loss="auto", maxit=maxit, seed=seed, verbose=verbose, **options)
    return _wrap_models(mode.selection(*inputs).compare(names, criterion))


def score_test_distribution(
    data: MatrixLike,
    model: NMFModel,
    powers: Sequence[float] = (0, 1, 2, 3),
    test_nb: bool = True,
    min_mu: float = DEFAULT_MIN_MEAN,
    *,
    mask: MaskLike = None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    compat: Compat | None = None,
) -> ScoreTest:
    """Finds the power of the mean that the variance follows: 0 Gaussian, 1 counts, 2 gamma, and so on.

    `T_stat` is the estimated power minus each candidate. A model with a power below 2 cannot distinguish 2
    from 3, so a gamma model is fitted if the data is positive and its variance increases with the mean.

    Args:
        data: The model's data. NaN is masked.
        model: A fit under any loss.
        powers: The candidates.
        test_nb: Also estimate the variance in excess of the Poisson variance, if the data is integer-valued.
        min_mu: A floor on the means, with ``compat="R"`` only.
        mask: Entries to exclude, as for `nmf`.
        streaming, panel_cols: See `stream`.
        compat, threads: See `options`. The mode defaults to the model's.
    """
    candidates = [check_number("powers", power) for power in np.atleast_1d(powers).tolist()]
    if not candidates:
        raise ValueError("powers is empty")
    test_nb, min_mu = check_flag("test_nb", test_nb), check_positive("min_mu", min_mu)
    dataset = open_model_data(model, data, threads, streaming, panel_cols)
    return _create_diagnostics(dataset, model, mask, compat).run_score_test(candidates, test_nb, min_mu)


def diagnose_dispersion(
    data: MatrixLike,
    model: NMFModel,
    cv_threshold: float = DEFAULT_CV_THRESHOLD,
    min_mu: float = DEFAULT_MIN_MEAN,
    *,
    mask: MaskLike = None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    compat: Compat | None = None,
) -> DispersionDiagnosis:
    """Finds whether the dispersion varies by row, by column or not at all.

    Args:
        cv_threshold: The coefficient of variation above which the dispersion is reported as varying. Below
            it, the mode for count data is selected by likelihood.
        data, model, min_mu, mask, streaming, panel_cols, threads, compat: As for `score_test_distribution`.
    """
    cv_threshold, min_mu = check_number("cv_threshold", cv_threshold, 0), check_positive("min_mu", min_mu)
    dataset = open_model_data(model, data, threads, streaming, panel_cols)
    return _create_diagnostics(dataset, model, mask, compat).diagnose_dispersion(cv_threshold, min_mu)


def diagnose_zero_inflation(
    data: MatrixLike,
    model: NMFModel,
    threshold: float = DEFAULT_EXCESS_ZERO_THRESHOLD,
    *,
    mask: MaskLike = None,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    compat: Compat | None = None,
) -> ZeroInflationDiagnosis:
    """Finds whether counts have more zeros than a negative binomial at the model's means would give.

    For a model fitted with `zi`, it finds the zeros that this model leaves unexplained.

    Args:
        threshold: The fraction of excess zeros above which the data is reported as zero-inflated.
        data, model, mask, streaming, panel_cols, threads, compat: As for `score_test_distribution`.
    """
    threshold = check_number("threshold", threshold, 0)
    dataset = open_model_data(model, data, threads, streaming, panel_cols)
    return _create_diagnostics(dataset, model, mask, compat).diagnose_zero_inflation(threshold)


def select_nmf_model(
    data: MatrixLike,
    k: int,
    *,
    distributions: str | Iterable[str] = "auto",
    criterion: Literal["bic", "aic"] = "bic",
    compat: Compat | None = None,
    **options: Any,
) -> ModelSelection:
    """Selects the family, then the dispersion, then the zero inflation, and fits that model.

    Families are compared with one dispersion for all entries, because gp and nb are identical without
    dispersion.

    Args:
        data, k: As for `nmf`.
        distributions, criterion: As for `auto_nmf_distribution`.
        compat: See `options`.
        **options: Passed to every `nmf` fit.
    """
    if reserved := options.keys() & {"loss", "dispersion", "zi"}:
        raise TypeError(f"select_nmf_model selects {', '.join(sorted(reserved))}; omit those arguments")
    mode = get_mode(compat)
    selection = mode.selection(*prepare_fit(mode, data, k, dispersion="global", **options))
    result = select_noise_model(selection, mode.diagnostics, distributions, criterion)
    families = _wrap_models(result.distribution_evidence)
    is_refit = result.model is not result.distribution_evidence.models[result.loss]
    model = NMFModel.from_result(result.model) if is_refit else families.models[result.loss]
    return replace(result, model=model, distribution_evidence=families)
