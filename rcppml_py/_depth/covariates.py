"""Encodes covariates as numeric columns, identically for training cells and new cells."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.labels import Labels, get_axis_labels, has_labels, match_labels
from rcppml_py._depth.inputs import format_invalid_names
from rcppml_py._utils.types import MatrixLike


@dataclass(frozen=True)
class Term:
    """A numeric covariate, or a factor with an indicator column for each level but the first."""

    name: Any
    levels: list[Any] | None

    @classmethod
    def from_series(cls, name: Any, values: "pd.Series[Any]") -> Self:
        if pd.api.types.is_numeric_dtype(values):
            return cls(name, None)
        return cls(name, pd.Categorical(values).remove_unused_categories().categories.tolist())

    @property
    def labels(self) -> list[str]:
        return [str(self.name)] if self.levels is None else [f"{self.name}[{x}]" for x in self.levels[1:]]

    def encode(self, values: "pd.Series[Any]", cell_names: Labels) -> sparse.csc_array:
        self._raise_if_invalid("is missing (NaN)", values.isna().to_numpy(), cell_names)
        if self.levels is None:
            if not pd.api.types.is_numeric_dtype(values) or pd.api.types.is_complex_dtype(values):
                raise TypeError(
                    f"covariate {self.name!r} must contain real numbers, not dtype {values.dtype}"
                )
            numbers = values.to_numpy(dtype=np.float64)
            self._raise_if_invalid("exceeds 1e100 in absolute value", np.abs(numbers) > 1e100, cell_names)
            return sparse.csc_array(numbers[:, None])
        codes = pd.Index(self.levels).get_indexer(pd.Index(values))
        self._raise_if_invalid("has a level absent from the training data", codes < 0, cell_names)
        cells = np.flatnonzero(codes)
        return sparse.csc_array(
            (np.ones(len(cells)), (cells, codes[cells] - 1)), (len(codes), len(self.labels))
        )

    def _raise_if_invalid(self, reason: str, is_invalid: Any, cell_names: Labels) -> None:
        if is_invalid.any():
            raise ValueError(
                f"covariate {self.name!r} {reason} in {format_invalid_names(is_invalid, cell_names)}"
            )


@dataclass(frozen=True)
class Covariates:
    terms: tuple[Term, ...]
    matrix: sparse.csr_array  # cells x columns

    @classmethod
    def from_argument(
        cls,
        covariates: MatrixLike,
        cell_count: int,
        cell_names: Labels,
        terms: tuple[Term, ...] | None = None,
    ) -> Self:
        """`terms` come from an earlier fit; None infers them from `covariates`."""
        labels = get_axis_labels(covariates)
        if isinstance(covariates, dict):
            labels = next(filter(has_labels, (cell_names, *map(get_axis_labels, covariates.values()))), None)
            covariates = {name: _pair_column(name, column, labels) for name, column in covariates.items()}
        frame = pd.DataFrame(index=range(cell_count)) if covariates is None else _to_frame(covariates)
        if (order := match_labels("covariates", labels, "the cells", cell_names)) is not None:
            frame = frame.iloc[order].infer_objects()
        if len(frame) != cell_count:
            raise ValueError(f"covariates has {len(frame)} rows; expected one for each of {cell_count} cells")
        if terms is None:
            terms = tuple(Term.from_series(name, values) for name, values in frame.items())
        elif frame.shape[1] and not terms:
            raise ValueError("covariates was passed, but the model has no covariates")
        elif _is_unlabelled(covariates) and frame.shape[1] == len(terms):
            frame = frame.set_axis([term.name for term in terms], axis=1)
        if missing := [term.name for term in terms if term.name not in frame]:
            raise ValueError(f"covariates is missing the model's columns {missing}")
        blocks = [term.encode(frame[term.name], cell_names) for term in terms]
        return cls(terms, sparse.csr_array(sparse.hstack(blocks) if blocks else (cell_count, 0)))

    @property
    def labels(self) -> list[str]:
        return [label for term in self.terms for label in term.labels]


def _is_unlabelled(covariates: MatrixLike) -> bool:
    return not isinstance(covariates, pd.DataFrame | dict) and getattr(covariates, "name", None) is None


def _pair_column(name: Any, column: Any, cell_names: Labels) -> Any:
    """A Series loses its index, so that pandas does not align it by its own rule."""
    if not isinstance(column, pd.Series):
        return column
    order = match_labels(f"covariate {name!r}", get_axis_labels(column), "the cells", cell_names)
    return (column if order is None else column.iloc[order]).array


def _to_frame(covariates: MatrixLike) -> pd.DataFrame:
    if not isinstance(covariates, dict) and np.ndim(covariates) not in (1, 2):
        raise TypeError(
            f"covariates must be a DataFrame, a vector or a matrix of cells x covariates, not {covariates!r}"
        )
    frame = pd.DataFrame(covariates.toarray() if is_sparse(covariates) else covariates).infer_objects()
    if frame.columns.has_duplicates:
        raise ValueError(
            f"covariates has a duplicate column {frame.columns[frame.columns.duplicated()][0]!r}"
        )
    return frame.add_prefix("x") if _is_unlabelled(covariates) else frame
