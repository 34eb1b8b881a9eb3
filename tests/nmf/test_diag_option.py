"""`diag`, the older releases' form of `norm`."""

import numpy as np
import pytest

import rcppml_py as rml

DATA = np.outer([1, 2, 3], [1, 2, 3, 4])


@pytest.mark.parametrize("options", [{}, {"norm": "none"}])
def test_diag_false_disables_normalization(options):
    assert rml.nmf(DATA, 1, seed=1, diag=False, **options).d.tolist() == [1]


@pytest.mark.parametrize("norm", ["L1", "L2"])
def test_diag_false_with_another_norm_raises(norm):
    with pytest.raises(ValueError, match=f"diag=False.*norm='{norm}'"):
        rml.nmf(DATA, 1, diag=False, norm=norm)
