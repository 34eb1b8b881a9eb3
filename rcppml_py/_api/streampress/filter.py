"""Selecting rows and columns by a condition on the obs and var tables."""

from rcppml_py._arrays.named import NamedCsc
from rcppml_py._io.spz.chunks import Indices
from rcppml_py._io.spz.filter import Condition, find_matching_records
from rcppml_py._io.spz.read import read_slice
from rcppml_py._io.spz.sparse_file import open_sparse
from rcppml_py._utils.atomic_write import PathLike


def st_obs_indices(path: PathLike, condition: Condition = None) -> Indices:
    """Return the ascending indices of the rows whose obs record satisfies `condition`.

    Args:
        path: A sparse .spz file with an obs table.
        condition: A `pandas.DataFrame.query` string, in which ``@name`` is a variable of the caller; or a
            function from the table to a boolean mask; or None for every record. A string is evaluated as
            code. A record for which the condition evaluates to a missing value does not match.
    """
    with open_sparse(path) as file:
        return find_matching_records(file, "obs", condition)


def st_filter_rows(path: PathLike, condition: Condition = None, threads: int | None = 0) -> NamedCsc:
    """Read the rows whose obs record satisfies `condition` (see `st_obs_indices`). Raises if none does."""
    with open_sparse(path) as file:
        rows = find_matching_records(file, "obs", condition, require_match=True)
        return read_slice(file, rows, None, threads)


def st_filter_cols(path: PathLike, condition: Condition = None, threads: int | None = 0) -> NamedCsc:
    """Read the columns whose var record satisfies `condition` (see `st_obs_indices`). Raises if none does."""
    with open_sparse(path) as file:
        cols = find_matching_records(file, "var", condition, require_match=True)
        return read_slice(file, None, cols, threads)
