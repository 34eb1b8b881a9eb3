"""SciPy and NumPy array subclasses with row names, column names and attributes.

A derived matrix has no names unless the operation is known to preserve them. ``attrs`` may describe
either axis, so it is propagated only by operations that preserve the index of every entry.
"""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Self, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._utils.types import Floats, Names

type NameArray = NDArray[np.object_]


class _AxisNames:
    """The names along one axis: a read-only array with one item per row or column, or None."""

    def __init__(self, axis: int) -> None:
        self.axis = axis

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, matrix: Any, owner: type | None = None) -> NameArray | None:
        if matrix is None:
            return None
        # An array can be reshaped in place, so names are valid only for the shape at assignment.
        shape, names = vars(matrix).get(self.name, (None, None))
        if names is None or shape != matrix.shape:
            return None
        view: NameArray = names.view()
        view.flags.writeable = False
        return view

    def __set__(self, matrix: Any, names: Iterable[Any] | None) -> None:
        array = None if names is None else np.fromiter(names, dtype=object)
        if array is not None and (matrix.ndim != 2 or len(array) != matrix.shape[self.axis]):
            raise ValueError(f"{len(array)} {self.name} do not match a matrix of shape {matrix.shape}")
        vars(matrix)[self.name] = matrix.shape, array


class _NamedMixin:
    rownames = _AxisNames(0)
    colnames = _AxisNames(1)

    @property
    def attrs(self) -> dict[str, Any]:
        """Additional metadata, such as annotation tables."""
        attrs: dict[str, Any] = vars(self).setdefault("attrs", {})
        return attrs

    @attrs.setter
    def attrs(self, attrs: Mapping[str, Any]) -> None:
        vars(self)["attrs"] = dict(attrs)

    def _copy_names_to[M](self, result: M) -> M:
        """Copy the names and attrs to `result`, whose entries correspond one to one with this matrix's."""
        if result is not self and isinstance(result, _NamedMixin):
            for name in ("rownames", "colnames", "attrs"):
                if name in vars(self):
                    vars(result)[name] = copy.copy(vars(self)[name])
        return result

    def _select_names(self, result: Any, key: Any) -> Any:
        selectors = _get_axis_selectors(key)
        if selectors and isinstance(result, _NamedMixin) and np.ndim(result) == 2:  # type: ignore[arg-type]
            result.rownames = take_names(self.rownames, selectors[0])
            result.colnames = take_names(self.colnames, selectors[1])
        return result

    def _clear_names(self) -> None:
        self.rownames, self.colnames, self.attrs = None, None, {}


def take_names(names: NameArray | None, selector: Any) -> NameArray | None:
    """Index `names` with `selector`; a selector of None selects all."""
    return names if names is None or selector is None else names[selector]


def _get_axis_selectors(key: Any) -> list[Any] | None:
    """Return the row and column selectors if `key` selects a submatrix, otherwise None."""
    selectors = [slice(None) if item is ... else item for item in (key if isinstance(key, tuple) else [key])]
    if len(selectors) > 2 or any(item is None or sparse.issparse(item) for item in selectors):
        return None
    selectors += [slice(None)] * (2 - len(selectors))
    shapes = [np.shape(item) for item in selectors if not isinstance(item, slice)]
    if len(shapes) == 2:
        is_outer_index = shapes[0][1:] == (1,) and shapes[1][:-1] in ((), (1,)) and shapes[1] != ()
        if not is_outer_index:
            return None
    elif any(len(shape) != 1 for shape in shapes):
        return None
    return [x if isinstance(x, slice) else np.ravel(x) if np.size(x) else [] for x in selectors]


class _NamedSparse(_NamedMixin):
    """Overrides of SciPy's methods that propagate names, shared by CSC and CSR."""

    @property
    def _scipy(self) -> Any:
        return super()

    def _with_data(self, *args: Any, **kwargs: Any) -> Any:
        # SciPy builds copies, casts, scalar products and functions such as log1p through this method.
        return self._copy_names_to(self._scipy._with_data(*args, **kwargs))

    def __getitem__(self, key: Any) -> Any:
        return self._select_names(self._scipy.__getitem__(key), key)

    def transpose(self, axes: Any = None, copy: bool = False) -> Any:
        return attach_names(self._scipy.transpose(axes, copy), self.colnames, self.rownames)

    def tocsc(self, copy: bool = False) -> Any:
        return self._wrap_conversion(self._scipy.tocsc(copy))

    def tocsr(self, copy: bool = False) -> Any:
        return self._wrap_conversion(self._scipy.tocsr(copy))

    def _wrap_conversion(self, result: Any) -> Any:
        return self._copy_names_to(result if isinstance(result, _NamedMixin) else attach_names(result))

    def resize(self, *shape: Any) -> None:
        self._scipy.resize(*shape)
        self._clear_names()


class NamedCsc(_NamedSparse, sparse.csc_array):
    """A ``scipy.sparse.csc_array`` with ``rownames``, ``colnames`` and ``attrs``."""


class NamedCsr(_NamedSparse, sparse.csr_array):
    """A ``scipy.sparse.csr_array`` with ``rownames``, ``colnames`` and ``attrs``."""


class NamedArray(_NamedMixin, np.ndarray[Any, Any]):
    """A ``numpy.ndarray`` with ``rownames``, ``colnames`` and ``attrs``."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        if array is self:
            return self
        if context is not None and context[0].signature is None and array.shape == self.shape:
            ufunc, operands = context[:2]
            if not any(isinstance(x, _NamedMixin) and x is not self for x in operands[: ufunc.nin]):
                return self._copy_names_to(array.view(NamedArray))
        return array[()] if return_scalar else np.asarray(array)

    def __getitem__(self, key: Any) -> Any:
        result = super().__getitem__(key)
        if isinstance(result, NamedArray) and result.ndim != 2:
            return np.asarray(result)
        return self._select_names(result, key)

    def transpose(self, *axes: Any) -> Any:
        result = super().transpose(*axes)
        if self.ndim == 2 and (not axes or axes[0] is None or np.ravel(axes)[0] % 2 == 1):
            result.rownames, result.colnames = self.colnames, self.rownames
            return result
        return self._copy_names_to(result)

    @property
    def T(self) -> Any:
        return self.transpose()

    def copy(self, order: Any = "C") -> Self:
        return self._copy_names_to(super().copy(order))

    def astype(self, *args: Any, **kwargs: Any) -> Any:
        return self._copy_names_to(super().astype(*args, **kwargs))

    def sort(self, *args: Any, **kwargs: Any) -> None:
        super().sort(*args, **kwargs)
        self._clear_names()

    def partition(self, *args: Any, **kwargs: Any) -> None:
        super().partition(*args, **kwargs)
        self._clear_names()

    def __copy__(self) -> Self:
        return self.copy("K")

    def __deepcopy__(self, memo: Any, /) -> Self:
        result = self.copy("K")
        result.attrs = copy.deepcopy(self.attrs, memo)
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return attach_names, (np.asarray(self), self.rownames, self.colnames, self.attrs)


def is_named(matrix: object) -> bool:
    return isinstance(matrix, _NamedMixin)


def strip_names(matrix: Any) -> Any:
    """Return a view of a named matrix as a base NumPy or SciPy array."""
    if isinstance(matrix, np.ndarray):
        return np.asarray(matrix)
    return sparse.csr_array(matrix) if matrix.format == "csr" else sparse.csc_array(matrix)


type _OptionalNames = Iterable[Any] | None


@overload
def attach_names(
    matrix: NDArray[Any], rownames: _OptionalNames = None, colnames: _OptionalNames = None, attrs: Any = None
) -> NamedArray: ...
@overload
def attach_names(
    matrix: sparse.csc_array,
    rownames: _OptionalNames = None,
    colnames: _OptionalNames = None,
    attrs: Any = None,
) -> NamedCsc: ...
def attach_names(
    matrix: Any, rownames: _OptionalNames = None, colnames: _OptionalNames = None, attrs: Any = None
) -> Any:
    """Return a view with these names and attributes. Sparse formats other than CSR are converted to CSC."""
    result: Any
    if isinstance(matrix, np.ndarray):
        result = matrix.view(NamedArray)
    else:
        result = NamedCsr(matrix) if matrix.format == "csr" else NamedCsc(matrix)
    result.rownames, result.colnames, result.attrs = rownames, colnames, attrs or {}
    return result


# One value per row or column: a Series if the axis has names.
AxisValues = Floats | pd.Series


def attach_index[T: np.generic](values: NDArray[T], names: Names) -> "NDArray[T] | pd.Series[Any]":
    return values if names is None else pd.Series(values, index=names)
