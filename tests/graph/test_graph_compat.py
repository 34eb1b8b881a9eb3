"""Factor graphs with compat="R"."""

import numpy as np
import pandas as pd
import pytest
from graph_data import fit_output
from r_reference import assert_case_matches, load_reference

import rcppml_py as rml

CASES = [case["name"] for case in load_reference("factor-graphs")["cases"] if case["expect"]]
A, B = (np.random.default_rng(seed).poisson(4, (rows, 15)).astype(float) for seed, rows in ((0, 12), (1, 5)))


@pytest.fixture(autouse=True)
def use_r_mode():
    with rml.options(compat="R"):
        yield


@pytest.mark.parametrize("case", CASES)
def test_matches_r(case):
    assert_case_matches("factor-graphs", case)


def test_ignored_arguments_warn():
    with pytest.warns(UserWarning, match="ignores mask, robust"):
        fit_output(rml.nmf_layer(rml.factor_input(A), 2, mask="zeros", robust=True))
    with pytest.warns(UserWarning, match="ignores loss"):
        rml.nmf({"a": A, "b": B}, 2, loss="nb")
    frames = {"a": pd.DataFrame(A).add_prefix("s"), "b": pd.DataFrame(B).add_prefix("s").iloc[:, ::-1]}
    with pytest.warns(UserWarning, match="paired by position"):
        rml.nmf(frames, 2)


def test_graph_that_r_fits_wrongly_gets_the_default_fit():
    output = rml.factor_add(rml.nmf_layer(rml.factor_input(A), 2), rml.nmf_layer(rml.factor_input(B), 1))
    with pytest.warns(UserWarning, match="R has no correct fit"):
        actual = fit_output(output)
    with rml.options(compat="default"):
        expected = fit_output(output)
    assert (actual.compat, actual.total_loss) == ("default", expected.total_loss)


def test_prediction_stacks_the_inputs(tmp_path):
    rml.nmf({"z": A, "a": B}, 2, seed=1).save(tmp_path / "model")
    model = rml.load(tmp_path / "model")
    expected = rml.nnls(w=np.vstack([model.L1.W["z"], model.L1.W["a"]]), A=np.vstack([A, B]))
    np.testing.assert_allclose(rml.predict(model, {"a": B, "z": A}), expected, rtol=1e-6)


def test_several_layers_do_not_predict():
    model = fit_output(rml.nmf_layer(rml.nmf_layer(rml.factor_input(A), 3), 2), maxit=2)
    with pytest.raises(ValueError, match="several layers"):
        model.predict(A)
