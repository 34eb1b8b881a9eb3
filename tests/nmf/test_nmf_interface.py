"""Input validation, options and output of nmf()."""

import inspect
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from synthetic_data import relative_error, simulate_data

import rcppml_py as rml
from rcppml_py._api.modes import get_mode
from rcppml_py._api.nmf import prepare_fit
from rcppml_py._fitting import progress as _progress
from rcppml_py._fitting.losses import LOSSES
from rcppml_py._utils.options import resolve_thread_count

COUNTS = simulate_data("nb", mean=2)


def fit(data=COUNTS, k=3, **options):
    return rml.nmf(data, k, **{"seed": 1, "maxit": 5, **options})


def make_counts_with_value(value):
    y = COUNTS + 1
    y[4, 2] = value
    return y


def make_unsorted_with_duplicates(y):
    half = sparse.csr_array(y / 2)
    rows = [np.tile(np.arange(*ends)[::-1], 2) for ends in zip(half.indptr, half.indptr[1:], strict=False)]
    order = np.concatenate(rows)
    return sparse.csr_array((half.data[order], half.indices[order], 2 * half.indptr), shape=y.shape)


def make_int64_indexed(y):
    matrix = sparse.csc_array(y)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    return matrix


@pytest.mark.parametrize(
    "convert",
    [
        *(lambda y, kind=kind: y.astype(kind) for kind in ("u1", "i8", "f2", "f4", ">f8", "g")),
        *(getattr(sparse, f"{sparse_format}_array") for sparse_format in ("coo", "lil", "dok", "bsr")),
        lambda y: sparse.csr_matrix(y.astype(np.int32)),
        lambda y: np.repeat(y, 2, axis=1)[:, ::2],
        lambda y: pd.DataFrame(y).astype("Int64"),
        lambda y: pd.DataFrame(y).astype(pd.SparseDtype(float, 0)),
        np.ndarray.tolist,
        pd.DataFrame,
        make_unsorted_with_duplicates,
        make_int64_indexed,
    ],
)
def test_any_real_matrix_is_accepted_and_not_modified(convert):
    data = convert(COUNTS)
    before = pickle.dumps(data.to_numpy() if isinstance(data, pd.DataFrame) else data)
    assert relative_error(fit(data, loss="nb").prod(), fit(loss="nb").prod()) < 1e-10
    assert pickle.dumps(data.to_numpy() if isinstance(data, pd.DataFrame) else data) == before


def test_masked_array_and_na_entries_are_masked():
    mask = np.eye(60, 40, dtype=bool)
    expected = fit(mask=mask).prod()
    assert relative_error(fit(np.ma.array(COUNTS, mask=mask), mask="NA").prod(), expected) < 1e-10
    with pytest.warns(UserWarning, match="40 NaN entries are excluded"):
        assert relative_error(fit(pd.DataFrame(COUNTS).astype("Int64").mask(mask)).prod(), expected) < 1e-10


def test_mask_list_is_the_union():
    mask = np.eye(60, 40)
    assert relative_error(fit(mask=["zeros", mask]).prod(), fit(mask=mask + (COUNTS == 0)).prod()) < 1e-10
    assert fit(mask=mask.tolist(), mask_zeros=True).loss == fit(mask=["zeros", mask]).loss
    assert fit(mask=[mask, sparse.csr_array(mask[::-1])]).loss == fit(mask=mask + mask[::-1]).loss


def test_names_propagate_to_model_fields():
    frame = pd.DataFrame(COUNTS, [f"g{i}" for i in range(60)], [f"c{j}" for j in range(40)])
    model = fit(frame, loss="nb", dispersion="per_col", zi="row")
    assert model.dimnames == (list(frame.index), list(frame.columns))
    assert model.theta.index.equals(frame.columns)
    assert model.pi_row.index.equals(frame.index)
    assert model.w_frame().loc["g5", "nmf2"] == model.w[5, 1]
    assert model.h_frame().loc["nmf3", "c7"] == model.h[2, 7]
    assert model.top_features(2)["nmf1"][0] == frame.index[model.w[:, 0].argmax()]
    assert rml.log_likelihood(model.t(), frame.T) == pytest.approx(-model.loss)


def test_model_is_scaled_sorted_and_described():
    model = fit(loss="nb", maxit=100)
    np.testing.assert_allclose([model.w.sum(axis=0), model.h.sum(axis=1)], 1)
    assert (np.diff(model.d) < 0).all()
    assert model.converged
    assert model.misc.iter == model["iter"] == len(model.misc["loss_history"])
    assert model.tol < 1e-4
    assert model.runtime > 0
    assert "theta" in model.misc
    assert "pi_row" not in model.misc
    assert repr(model).startswith('60 x 40 x 3 factor model, loss="nb"\n  negative log-likelihood')
    assert "nmf3" in model.head()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).theta, model.theta)
    with pytest.raises(AttributeError, match="nothing"):
        _ = model.nothing


def test_factors_can_be_selected_and_reordered():
    model = fit()
    for selected in (
        model[[2, 0]],
        model.subset(["nmf3", "nmf1"]),
        model[::-2],
        model[[True, False, True]].sort(False),
    ):
        assert selected.factor_names == ["nmf3", "nmf1"]
        np.testing.assert_array_equal(selected.h, model.h[[2, 0]])
    assert model[1].dim == (60, 40, 1)


@pytest.mark.parametrize("loss", ["mse", "nb"])
def test_norm_changes_the_scaling_and_not_the_fit(loss):
    by_l1_norm, by_l2_norm, unscaled = (fit(loss=loss, norm=norm, maxit=2) for norm in ("L1", "L2", "none"))
    np.testing.assert_allclose(np.linalg.norm(by_l2_norm.w, axis=0), 1)
    assert set(unscaled.d) == {1}
    assert max(relative_error(model.prod(), by_l1_norm.prod()) for model in (by_l2_norm, unscaled)) < 0.05


def test_signed_fit_matches_truncated_svd():
    y = np.random.default_rng(0).normal(size=(30, 20))
    model = fit(y, nonneg=False, tol=1e-12, maxit=2000)
    assert model.loss == pytest.approx((np.linalg.svd(y)[1][3:] ** 2).sum())


@pytest.mark.parametrize("loss", ["mse", "nb"])
def test_fit_resumes_from_initial_factors(loss):
    converged = fit(loss=loss, dispersion="none", maxit=200, tol=1e-8)
    for start in (
        {"seed": converged.w},
        {"w_init": converged.w.T},
        {"h_init": converged.h},
        {"w_init": converged.w, "h_init": converged.h},
    ):
        assert fit(loss=loss, dispersion="none", maxit=2, **start).loss == pytest.approx(
            converged.loss, rel=1e-3
        )


@pytest.mark.parametrize("loss", ["mse", "gp", "nb", "tweedie"])
def test_all_zero_data_gives_the_zero_model(loss):
    model = fit(sparse.csc_array((6, 5)), loss=loss)
    assert (model.loss, model.w.any(), model.h.any(), set(model.d)) == (0, False, False, {1e-15})


def test_patience_and_maxit_determine_iteration_count():
    assert fit(maxit=100, patience=9).iter == fit(maxit=100, patience=5).iter + 4
    assert (fit(tol=0, maxit=40).iter, fit(tol=0, maxit=40).converged) == (40, False)


@pytest.mark.parametrize(
    ("loss", "bounds", "field"),
    [
        ("gp", {"theta_min": 0.2, "theta_max": 0.6}, "theta"),
        ("nb", {"nb_size_min": 1.5, "nb_size_max": 4}, "theta"),
        ("gamma", {"gamma_phi_min": 0.2, "gamma_phi_max": 0.25}, "dispersion"),
    ],
)
def test_dispersion_is_clipped_to_bounds(loss, bounds, field):
    values = fit(simulate_data(loss, mean=5), loss=loss, **bounds)[field]
    assert [values.min(), values.max()] == list(bounds.values())


@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({"loss": "gp"}, {"theta_init": 2}),
        ({"loss": "nb"}, {"nb_size_init": 0.5}),
        ({"loss": "nb", "zi": "row"}, {"zi_em_iters": 3}),
        ({"loss": "nb"}, {"irls_max_iter": 1}),
        ({"loss": "nb"}, {"irls_tol": 1}),
        ({"loss": "tweedie"}, {"tweedie_power": 1.2}),
        ({"robust": True}, {"robust": "MAE"}),
        ({"solver": "cd"}, {"cd_maxit": 1}),
        ({"solver": "cd"}, {"cd_tol": 0.5}),
    ],
)
def test_option_has_an_effect(base, change):
    assert relative_error(fit(maxit=2, **base | change).prod(), fit(maxit=2, **base).prod()) > 1e-4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": make_counts_with_value(np.inf)}, "Inf.*row 4, column 2"),
        ({"data": sparse.csc_array(make_counts_with_value(-np.inf)), "loss": "nb"}, "Inf.*row 4, column 2"),
        ({"data": make_counts_with_value(-1), "loss": "gp"}, "negative.*-1 at row 4, column 2"),
        ({"data": make_counts_with_value(0), "loss": "gamma"}, "1 values are zero"),
        ({"loss": "tweedie", "tweedie_power": 2.5}, "values are zero"),
        ({"loss": "tweedie", "tweedie_power": 0.5}, "tweedie_power"),
        ({"data": COUNTS * 1e200}, "too extreme"),
        ({"data": COUNTS * np.nan}, "nothing to fit"),
        ({"data": np.ones(4)}, "shape"),
        ({"data": np.ones((0, 4))}, "shape"),
        ({"data": COUNTS + 1j}, "real numbers"),
        ({"data": pd.DataFrame({"gene": ["a"], "cell": [1]})}, "column 'gene'"),
        ({"k": 0}, "k must"),
        ({"maxit": 0}, "maxit"),
        ({"tol": np.nan}, "tol"),
        ({"L1": 1}, "L1"),
        ({"L2": (0, -1)}, "L2"),
        ({"L2": (0, 0, 0)}, "pair"),
        ({"nonneg": 1}, "nonneg"),
        ({"nonneg": False, "loss": "nb"}, "must stay positive"),
        ({"loss": "binomial"}, "loss must be one of"),
        ({"dispersion": "row"}, "dispersion"),
        ({"theta_min": 6}, "theta_min"),
        ({"zi": "row"}, "zi needs"),
        ({"zi": "row", "loss": "nb", "mask": "zeros"}, "masks every zero"),
        ({"robust": "huber"}, "robust"),
        ({"irls_max_iter": 0}, "irls_max_iter"),
        ({"mask": "ones"}, "mask"),
        ({"mask": np.ones((40, 60))}, "mask has shape"),
        ({"seed": True}, "seed"),
        ({"seed": np.ones((5, 3))}, "60 x 3 or 3 x 60"),
        ({"h_init": np.ones((40, 3))}, "3 x 40"),
        ({"w_init": -np.ones((60, 3)), "loss": "nb"}, "negative"),
        ({"lambda_": 1}, "lambda_"),
    ],
)
def test_invalid_input_raises(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit(**arguments)


@pytest.mark.parametrize(
    ("sparse_format", "attribute", "index", "value"),
    [
        ("csc", "indices", 5, 60),
        ("csr", "indices", 5, -1),
        ("csc", "indptr", 3, 0),
        ("csc", "indptr", 0, 1),
        ("csr", "indptr", -1, 10**6),
        ("coo", "row", 5, 10**6),
        ("bsr", "indices", 5, 10**6),
    ],
)
def test_malformed_sparse_matrix_raises(sparse_format, attribute, index, value):
    matrix = sparse.coo_array(COUNTS).asformat(sparse_format)
    getattr(matrix, attribute)[index] = value
    with pytest.raises(ValueError, match="malformed"):
        fit(matrix)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"loss": "nb", "mask": "zeros"}, "conditional on a non-zero count"),
        ({"data": COUNTS * 0.01, "L1": 0.9}, "L1 set 3"),
        ({"resource": "gpu"}, "CPU"),
    ],
)
def test_input_warning_points_to_caller(arguments, message):
    with pytest.warns(UserWarning, match=message) as caught:
        fit(**arguments)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("options", [{}, {"loss": "nb", "zi": "col"}])
def test_callback_receives_each_iteration_and_can_abort(options):
    calls = []
    model = fit(on_iteration=lambda *call: calls.append(call), **options)
    np.testing.assert_array_equal(calls, np.c_[1:6, model.loss_history, [np.nan] * 5])
    with pytest.raises(ZeroDivisionError):
        fit(on_iteration=lambda *call: 1 / 0, **options)


def test_progress_is_printed_only_if_verbose_or_on_a_tty(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "_BAR_DELAY_SECONDS", 0)
    fit()
    assert capsys.readouterr() == ("", "")
    with rml.options(verbose=True):
        fit()
    assert capsys.readouterr().out.count("iteration") == 5
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    fit()
    assert "nmf:" in capsys.readouterr().err


def test_global_options_are_scoped_or_persistent(monkeypatch):
    with rml.options(threads=1):
        assert resolve_thread_count(None) == resolve_thread_count(0) == 1
        rml.options(verbose=True)
        assert repr(rml.options()) == "options(compat='default', threads=1, verbose=True, gpu='auto')"
    assert (rml.options.threads, rml.options.verbose) == (0, False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert resolve_thread_count(None) == 1
    with pytest.raises(ValueError, match="compat"):
        rml.options(compat="r")


def test_sigint_interrupts_fit(schedule_sigint):
    y = simulate_data("nb", shape=(2000, 500))
    schedule_sigint(delay=0.3)
    with pytest.raises(KeyboardInterrupt):
        fit(y, 30, loss="nb", tol=0, maxit=10**6)  # a fit that finished would also raise, on its return


def compute_large_fit_loss(_=None):
    return fit(simulate_data("nb", shape=(600, 200)), loss="nb").loss


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")  # earlier tests may leave threads running
def test_fits_are_reproducible_in_threads_and_after_fork():
    expected = compute_large_fit_loss()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(compute_large_fit_loss, range(8))) == {expected}
    if sys.platform == "linux":
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(compute_large_fit_loss).get(60) == expected


@pytest.mark.parametrize(
    ("name", "printed"), [("baseline", "baseline\n"), ("mmx", "supports only: baseline")]
)
def test_environment_forces_an_instruction_set(name, printed):
    command = [sys.executable, "-c", "import rcppml_py; print(rcppml_py.instruction_set())"]
    result = subprocess.run(command, env=os.environ | {"RCPPML_SIMD": name}, capture_output=True, text=True)
    assert printed in result.stdout + result.stderr


def test_reordered_default_index_raises_or_is_aligned():
    unnamed = fit(pd.DataFrame(COUNTS))
    with pytest.raises(ValueError, match="another order"):
        unnamed.evaluate(pd.DataFrame(COUNTS)[::-1])
    np.testing.assert_allclose(
        unnamed.predict(pd.DataFrame(COUNTS)[::-1]).h, unnamed.predict(COUNTS).h, atol=1e-12
    )


def test_all_negative_data_warns_and_gives_zero_model():
    with pytest.warns(UserWarning, match="pass nonneg=False"):
        assert not rml.nmf(-np.ones((6, 5)), 2, seed=1).prod().any()


@pytest.mark.parametrize("function", [rml.nmf, rml.nnls, rml.predict, rml.bipartition])
def test_entry_points_are_picklable_and_unwrapped(function):
    assert pickle.loads(pickle.dumps(function)) is function
    assert "threads" in inspect.signature(function, follow_wrapped=False).parameters


def test_internal_defaults_equal_those_of_nmf():
    defaults = dict(rml.nmf.__kwdefaults__)
    for name in ("compat", "A", "mask_zeros", "diag", "weight", "noise_variance", "sample_scale"):
        del defaults[name]
    for loss in LOSSES:
        explicit, implicit = (
            prepare_fit(get_mode("default"), np.ones((3, 3)), 2, **(arguments | {"loss": loss}))[1:]
            for arguments in (defaults, {})
        )
        assert explicit == implicit
    defaults = prepare_fit.__kwdefaults__
    assert defaults == {name: rml.nmf.__kwdefaults__[name] for name in defaults}
