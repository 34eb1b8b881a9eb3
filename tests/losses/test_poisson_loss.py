"""loss="poisson" is loss="gp" with dispersion="none", under its own name."""

from typing import get_args

import numpy as np
import pytest
from scipy import stats

import rcppml_py as rml
from rcppml_py._fitting.losses import LOSSES
from rcppml_py._utils.types import LossName

COUNTS = np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(1, 2, (30, 1)), (30, 20))
OLD_NAME = {"loss": "gp", "dispersion": "none"}


def test_annotation_lists_the_registered_losses():
    assert set(get_args(LossName)) == set(LOSSES)


@pytest.mark.parametrize(
    "arguments", [{}, {"zi": "row"}, {"robust": True}, {"test_fraction": 0.2}, {"L1": 0.1}, {"compat": "R"}]
)
@pytest.mark.parametrize("scale", [1, 0.3])
def test_fit_equals_gp_without_dispersion(arguments, scale):
    if scale != 1 and "zi" in arguments:
        arguments = {"norm": "L2"}
    actual = rml.nmf(COUNTS * scale, 2, loss="poisson", seed=1, **arguments)
    expected = rml.nmf(COUNTS * scale, 2, seed=1, **OLD_NAME, **arguments)
    np.testing.assert_array_equal(actual.prod(), expected.prod())
    assert actual.misc.loss == expected.misc.loss
    np.testing.assert_array_equal(actual.predict(COUNTS * scale).h, expected.predict(COUNTS * scale).h)


def test_model_is_scored_saved_and_projected(tmp_path):
    rml.nmf(COUNTS, 2, loss="poisson", seed=1).save(tmp_path / "model.npz")
    model = rml.load(tmp_path / "model.npz")
    assert (model.misc.loss_type, model.misc.dispersion_mode) == ("poisson", "none")
    assert rml.log_likelihood(model, COUNTS) == pytest.approx(
        stats.poisson.logpmf(COUNTS, model.prod()).sum()
    )
    assert rml.evaluate(model, COUNTS, loss="poisson") == rml.evaluate(model, COUNTS, loss="gp")
    actual, expected = (
        rml.nnls(w=model.w, A=COUNTS, loss="poisson"),
        rml.nnls(w=model.w, A=COUNTS, **OLD_NAME),
    )
    np.testing.assert_array_equal(actual, expected)


def test_distribution_choice_counts_no_dispersion_parameters():
    table = rml.auto_nmf_distribution(COUNTS, 1, distributions=["poisson", "nb"], seed=1).comparison
    assert table["selected"].tolist() == [True, False]
    assert table["df"][1] - table["df"][0] >= 1


def test_dispersion_mode_raises():
    with pytest.raises(ValueError, match="no dispersion"):
        rml.nmf(COUNTS, 2, loss="poisson", dispersion="global")


def test_model_selection_reports_no_dispersion():
    selection = rml.select_nmf_model(COUNTS, 1, distributions=["poisson"], seed=1)
    assert (selection.loss, selection.dispersion) == ("poisson", "none")


def test_r_mode_comparison_raises():
    with pytest.raises(ValueError, match="poisson"):
        rml.auto_nmf_distribution(COUNTS, 1, ["poisson", "mse"], compat="R")


def test_simulation_equals_the_default_without_theta():
    actual, expected = (rml.simulate_counts(8, 6, 2, loss=loss, seed=1) for loss in ("poisson", "nb"))
    np.testing.assert_array_equal(actual.A.toarray(), expected.A.toarray())
