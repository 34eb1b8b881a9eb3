"""`evaluate` and `log_likelihood`: a model's loss on data."""

from typing import Literal

from rcppml_py import _core
from rcppml_py._api.labelled_arguments import parse_paired_mask
from rcppml_py._api.modes import Mode, get_mode
from rcppml_py._arrays.pairing import LabelPairing
from rcppml_py._fitting.losses import LOSSES, get_variance_power
from rcppml_py._nmf.evaluate import compute_mean_loss, select_scored_entries, select_scored_part
from rcppml_py._nmf.likelihood import compute_log_likelihood
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import open_model_data
from rcppml_py._utils.options import Compat, is_verbose
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.types import LossName, MaskLike, MatrixLike, Streaming
from rcppml_py._utils.validation import check_choice, check_flag, check_fraction


def evaluate(
    x: NMFResult,
    data: MatrixLike,
    mask: MaskLike = None,
    *,
    missing_only: bool = False,
    loss: LossName = "mse",
    tweedie_power: float | None = None,
    test_fraction: float = 0,
    test_seed: int | None = None,
    eval_set: Literal["all", "train", "test"] = "all",
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
    verbose: bool | None = None,
    compat: Compat | None = None,
) -> float:
    """The mean loss of a model over the entries of `data`; 0 over no entries.

    Args:
        x: The model.
        data: A matrix of the model's shape. NaN is always excluded.
        mask: Entries to exclude, in any form that `nmf` takes.
        missing_only: Score only the masked entries.
        loss: "mse" (regardless of the model's loss): the squared error. "poisson" and "gp": y log(y / mu) - y
            + mu, which is half the Poisson deviance. "nb": the negative log-likelihood, with the model's
            sizes and dropout if it is an nb model, and otherwise with the maximum-likelihood size for each
            row; on non-integer data, as "gp". The power losses: the deviance. A mean of 0 counts as 1e-10
            (times the data's typical value, unless the data is counts), so that the result is finite.
        tweedie_power: By default the model's, or 1.5.
        test_fraction, test_seed: The test set, by default the one that the fit held out. They select the
            same entries as `nmf`'s `test_fraction` and `cv_seed`. With ``compat="R"``, `test_seed` selects
            the entries that R's `evaluate` draws.
        eval_set: Score "all" entries, or only those in the "test" set or outside it ("train").
        streaming, panel_cols: See `stream`.
        compat, threads, verbose: See `options`. `compat` defaults to the model's.
    """
    check_choice("loss", loss, tuple(LOSSES))
    if tweedie_power is not None and loss != "tweedie":
        raise ValueError('tweedie_power has no effect without loss="tweedie"')
    dataset = open_model_data(x, data, threads, streaming, panel_cols)
    fraction = _get_test_fraction(x, eval_set, test_fraction, test_seed)
    selection = parse_paired_mask(mask, dataset, LabelPairing()), check_flag("missing_only", missing_only)
    mode, split = get_mode(compat or x.misc.compat), None
    if fraction and test_seed is not None and mode.draw_test_entries:
        entries = mode.draw_test_entries(dataset.shape, fraction, parse_seed("test_seed", test_seed))
        dataset = select_scored_part(dataset, *selection, entries, eval_set == "test")
    else:
        dataset = select_scored_entries(dataset, *selection)
        split = _build_split(x, mode, eval_set, fraction, test_seed) if fraction else None
    power = get_variance_power(
        loss, (x.misc.tweedie_power or 1.5) if tweedie_power is None else tweedie_power
    )
    mean, entry_count = compute_mean_loss(x, dataset, loss, power, split)
    if is_verbose(verbose):
        print(f"mean {loss} loss over {entry_count} entries: {mean:.8g}")
    return mean


def _get_test_fraction(model: NMFResult, eval_set: str, test_fraction: float, test_seed: int | None) -> float:
    """0 if all entries are scored."""
    test_fraction, misc = check_fraction("test_fraction", test_fraction), model.misc
    if check_choice("eval_set", eval_set, ("all", "train", "test")) == "all":
        if test_fraction or test_seed is not None:
            raise ValueError('test_fraction and test_seed have no effect without eval_set="train" or "test"')
        return 0
    if not (fraction := test_fraction or misc.test_fraction):
        raise ValueError(f'eval_set="{eval_set}" needs a test_fraction, since the model records no hold-out')
    return fraction


def _build_split(
    model: NMFResult, mode: Mode, eval_set: str, fraction: float, test_seed: int | None
) -> _core.Holdout:
    # As in `nmf`, a seed of 0 is unset.
    cv_seed = model.misc.cv_seed
    seed = parse_seed("test_seed", test_seed or (test_seed if cv_seed is None else cv_seed))
    holdout = mode.nmf.build_holdout(seed, fraction, model.misc.get_holdout_kind())
    return holdout.to_core(_core.Part.__members__[eval_set])


def log_likelihood(
    x: NMFResult,
    data: MatrixLike,
    mask: MaskLike = None,
    *,
    streaming: Streaming = "auto",
    panel_cols: int = 0,
    threads: int | None = None,
) -> float:
    """The log-likelihood of `data` under the model's family, dispersion and zero inflation.

    For "mse" it is Gaussian, with the mean squared error as the variance. It is -inf if a positive value
    has a fitted mean of 0. gp and nb have no likelihood on non-integer data, which raises `ValueError`.

    Args:
        x: The model.
        data: A matrix of the model's shape. NaN is always excluded.
        mask: Entries to exclude, in any form that `nmf` takes.
        streaming, panel_cols: See `stream`.
        threads: See `options`.
    """
    dataset = open_model_data(x, data, threads, streaming, panel_cols)
    return compute_log_likelihood(x, dataset.apply_mask(parse_paired_mask(mask, dataset, LabelPairing())))
