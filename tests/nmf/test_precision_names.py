"""R's names for the values of `precision`."""

import numpy as np

import rcppml_py as rml


def test_r_precision_names(pbmc_mini):
    names = "float", "float32", "double", "float64"
    w = {name: rml.nmf(pbmc_mini[:40, :30], 2, seed=1, maxit=3, precision=name).w for name in names}
    np.testing.assert_array_equal(w["float"], w["float32"])
    np.testing.assert_array_equal(w["double"], w["float64"])
    assert not np.array_equal(w["float"], w["double"])
