"""Loading a data set as a matrix with its names and annotations."""

from typing import Any

from rcppml_py._api.files import read_matrix
from rcppml_py._api.streampress.read import st_read, st_read_var
from rcppml_py._datasets.files import data_path


def data(name: str) -> Any:
    """Load an example data set as a SciPy CSC array (a NumPy array for aml) with names and ``attrs``.

    Args:
        name: "pbmc_mini", which is always installed, or one of RcppML's: "aml", "digits", "golub",
            "hawaiibirds", "movielens", "olivetti" and "pbmc3k". See `data_path` for the search order.
    """
    path = data_path(name)
    if path.suffix == ".rda":
        return read_matrix(path)
    matrix = st_read(path)
    matrix.attrs = {str(label): column.array for label, column in st_read_var(path).items()}
    return matrix
