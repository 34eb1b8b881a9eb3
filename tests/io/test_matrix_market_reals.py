import numpy as np
import pytest
from scipy import io, sparse

import rcppml_py as rml

HEADER = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 0.5\n"


def test_real_values_of_any_magnitude_round_trip(tmp_path):
    rng = np.random.default_rng(0)
    expected = rng.normal(size=(9, 7)) * 10.0 ** rng.integers(-30, 30, (9, 7)) * (rng.random((9, 7)) < 0.5)
    io.mmwrite(tmp_path / "a.mtx", sparse.coo_array(expected))
    np.testing.assert_array_equal(rml.read_matrix(tmp_path / "a.mtx").toarray(), expected)


@pytest.mark.parametrize("value", ["1e", "1e+", "1-2", "1.2.3", "-", "1e5.5", "1e5-3", "e5", ""])
def test_malformed_real_value_raises(tmp_path, value):
    (tmp_path / "a.mtx").write_text(f"{HEADER}2 2 {value}\n")
    with pytest.raises(ValueError, match=r"a\.mtx"):
        rml.read_matrix(tmp_path / "a.mtx")
