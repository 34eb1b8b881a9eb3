"""Every option of nnls() and predict() changes the result or is reported."""

import numpy as np
import pytest

import rcppml_py as rml

RNG = np.random.default_rng(1)
COUNTS = RNG.negative_binomial(1, 0.2, (30, 8)).astype(np.float64)
W = RNG.gamma(1, size=(30, 3))
# Each bound excludes the initial and the fitted dispersions.
CONDITIONAL_OPTIONS = {
    "theta_init": 0.7,
    "theta_min": 3,
    "theta_max": 0.1,
    "nb_size_init": 2,
    "nb_size_min": 50,
    "nb_size_max": 0.1,
    "gamma_phi_init": 3,
    "gamma_phi_min": 2,
    "gamma_phi_max": 0.5,
    "tweedie_power": 1.2,
    "cd_maxit": 1,
    "cd_tol": 0.5,
}


@pytest.mark.parametrize(
    ("base_options", "effective_names"),
    [
        ({}, ""),
        ({"loss": "poisson"}, ""),
        ({"loss": "tweedie"}, "tweedie_power"),
        ({"loss": "gp"}, "theta_init theta_min"),
        ({"loss": "gp", "theta_init": 0.3}, "theta_init theta_min theta_max"),
        ({"loss": "gp", "dispersion": "none"}, ""),
        ({"loss": "nb"}, "nb_size_init nb_size_min nb_size_max"),
        ({"loss": "nb", "dispersion": "none"}, "nb_size_max"),
    ],
    ids=str,
)
def test_nnls_option_changes_the_solution_or_raises(base_options, effective_names):
    baseline = rml.nnls(w=W, A=COUNTS, **base_options)
    for name, value in CONDITIONAL_OPTIONS.items():
        options = base_options | {name: value}
        if name in effective_names.split():
            assert np.abs(rml.nnls(w=W, A=COUNTS, **options) - baseline).max() > 1e-3, name
        else:
            with pytest.raises(ValueError, match=f"{name} has no effect"):
                rml.nnls(w=W, A=COUNTS, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"irls_tol": 0.1},
        {"dispersion": "per_col"},
        {"dispersion": "per_col", "loss": "tweedie"},
        {"nb_size_max": 100, "loss": "nb"},
    ],
    ids=str,
)
def test_ineffective_nnls_option_raises_only_in_default_mode(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} has no effect"):
        rml.nnls(w=W, A=COUNTS, **options)
    assert rml.nnls(w=W, A=COUNTS, compat="R", **options).shape == (3, 8)


def test_penalty_on_only_the_fixed_factor_warns():
    with pytest.warns(UserWarning, match=r"solves for h, so it uses L1\[1\]"):
        rml.nnls(w=W, A=COUNTS, L1=(0.5, 0))
    with pytest.warns(UserWarning, match=r"solves for w, so it uses L2\[0\]"):
        rml.nnls(h=W.T, A=COUNTS.T, L2=(0, 1))


@pytest.mark.parametrize("loss", ["mse", "poisson", "gp", "nb", "tweedie"])
def test_penalty_changes_the_scores(loss):
    model = rml.nmf(COUNTS, 3, loss=loss, seed=1, maxit=5)
    for solve in (
        lambda **options: model.predict(COUNTS, **options).h,
        lambda **options: rml.nnls(w=W, A=COUNTS, loss=loss, **options),
    ):
        baseline = solve()
        for options in {"L1": 0.5}, {"L2": 5}, {"upper_bound": baseline.max() / 2}, {"mask": np.eye(30, 8)}:
            assert np.abs(solve(**options) - baseline).max() > 1e-4 * baseline.max(), options


@pytest.mark.filterwarnings("ignore:.*Poisson limit")
@pytest.mark.parametrize(
    "options",
    [
        {"loss": "gp", "theta_init": 1},
        {"loss": "gp", "dispersion": "per_col"},
        {"loss": "nb", "nb_size_init": 1},
        {"loss": "nb", "dispersion": "per_col"},
        {"loss": "nb", "dispersion": "none", "nb_size_max": 1},
    ],
    ids=str,
)
def test_nnls_sample_is_independent_of_non_integer_samples(options):
    batch = COUNTS.copy()
    batch[:, 0] *= 0.37
    expected = np.hstack([rml.nnls(w=W, A=part, **options) for part in (batch[:, :1], batch[:, 1:])])
    np.testing.assert_allclose(rml.nnls(w=W, A=batch, **options), expected, atol=1e-4 * expected.max())


@pytest.mark.filterwarnings("ignore:.*Poisson limit")
def test_dropout_of_integer_samples_is_independent_of_the_batch():
    model, batch = rml.nmf(COUNTS, 2, loss="poisson", zi="row", seed=1), COUNTS.copy()
    batch[:, 0] *= 0.37
    expected = model.predict(COUNTS).h[:, 1:]
    np.testing.assert_allclose(model.predict(batch).h[:, 1:], expected, atol=1e-4 * expected.max())
