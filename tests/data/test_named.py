import copy
import pickle

import numpy as np
import pytest
from scipy import sparse

from rcppml_py._arrays.named import attach_names

# Square, so that length checks cannot detect swapped names. Each value encodes its row and column.
VALUES = np.array([[11.0, 12, 13], [21, 22, 23], [31, 32, 33]])
ROWS, COLS = ["r1", "r2", "r3"], ["c1", "c2", "c3"]


@pytest.fixture(params=[np.array, sparse.csc_array, sparse.csr_array])
def matrix(request):
    return attach_names(request.param(VALUES), ROWS, COLS, {"note": [1]})


def get_labels(matrix):
    names = (getattr(matrix, axis, None) for axis in ("rownames", "colnames"))
    return [None if axis is None else list(axis) for axis in names]


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: x.copy(),
        copy.copy,
        copy.deepcopy,
        lambda x: pickle.loads(pickle.dumps(x)),
        lambda x: pickle.loads(pickle.dumps(x, protocol=5)),
        lambda x: x.astype(np.float32),
        lambda x: 2 * x,
        lambda x: x / 2,
        lambda x: -x,
        np.log1p,
    ],
)
def test_elementwise_operations_preserve_names_and_attrs(matrix, operation):
    result = operation(matrix)
    assert (get_labels(result), result.attrs) == ([ROWS, COLS], {"note": [1]})
    assert not result.rownames.flags.writeable


@pytest.mark.parametrize(
    "key",
    [
        np.s_[1:],
        np.s_[::-1, :2],
        np.s_[:, [2, 0, 0]],
        np.s_[..., [1]],
        np.s_[[2, 1, 0]],
        np.s_[np.array([True, False, True]), :],
        np.ix_([2, 0], [1, 2, 0]),
    ],
)
def test_indexing_selects_names(matrix, key):
    subset, expected = matrix[key], VALUES[key].astype(int)
    assert get_labels(subset) == [
        [f"r{v // 10}" for v in expected[:, 0]],
        [f"c{v % 10}" for v in expected[0]],
    ]
    assert subset.attrs == {}


def test_transpose_swaps_names(matrix):
    assert get_labels(matrix.T) == get_labels(matrix.transpose()) == [COLS, ROWS]
    assert get_labels(matrix.T.T) == [ROWS, COLS]


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: x @ x,
        lambda x: x + x.T,
        lambda x: x.sum(axis=0),
        lambda x: x.reshape(1, 9),
        lambda x: x[[0, 1], [1, 2]],
        lambda x: x[np.array([[0, 1], [2, 0]]), np.array([[1, 1], [0, 2]])],
        lambda x: x[1],
    ],
)
def test_other_operations_drop_names(matrix, operation):
    assert get_labels(operation(matrix)) == [None, None]


def test_format_conversion_preserves_names_and_resize_drops_them():
    matrix = attach_names(sparse.csc_array(VALUES), ROWS, COLS)
    assert isinstance(matrix, sparse.csc_array)
    assert get_labels(matrix.tocsr()) == get_labels(matrix.tocsr().tocsc()) == [ROWS, COLS]
    matrix.resize(2, 2)
    matrix.resize(3, 3)
    assert get_labels(matrix) == [None, None]


def test_reordering_numpy_functions_drop_names():
    matrix = attach_names(VALUES.copy(), ROWS, COLS)
    for moved in (np.sort(matrix, 0), np.roll(matrix, 1), matrix.swapaxes(0, 1), matrix.take([2, 1, 0], 0)):
        assert get_labels(moved) == [None, None]
    assert get_labels(matrix.transpose(0, 1)) == [ROWS, COLS]
    assert type(matrix.sum()) is np.float64
    matrix *= 2
    assert get_labels(matrix) == [ROWS, COLS]


def test_name_count_mismatch_raises(matrix):
    with pytest.raises(ValueError, match="2 rownames"):
        matrix.rownames = ["a", "b"]
