"""The `mask` argument."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from scipy import sparse

from rcppml_py._arrays.convert import validate_matrix
from rcppml_py._arrays.labels import Labels
from rcppml_py._arrays.pairing import LabelPairing, is_labelled_matrix
from rcppml_py._data.open import load_matrix
from rcppml_py._utils.types import MaskLike
from rcppml_py._utils.validation import check_choice


def split_mask_argument(mask: MaskLike) -> list[MaskLike]:
    """The individual masks in the argument. A list of rows of numbers is one matrix."""
    is_list = isinstance(mask, list | tuple) and any(
        isinstance(item, str | os.PathLike) or len(getattr(item, "shape", ())) == 2 for item in mask
    )
    return list(mask) if is_list else [mask]


def pair_mask_argument(mask: MaskLike, labels: tuple[Labels, Labels], pairing: LabelPairing) -> MaskLike:
    """The argument with each labelled matrix in the order of the data's `labels`."""
    if mask is None:
        return None

    def pair_item(item: MaskLike) -> MaskLike:
        matrix = item if _is_keyword(item) else load_matrix(item)
        if not is_labelled_matrix(matrix):
            return matrix
        paired = pairing.pair_matrix("mask", matrix, labels)
        return paired if sparse.issparse(paired) else sparse.csc_array(paired)

    items = [pair_item(item) for item in split_mask_argument(mask)]
    return items if len(items) > 1 else items[0]


def _is_keyword(item: MaskLike) -> bool:
    return isinstance(item, str) and not (Path(item).suffix or os.sep in item)


@dataclass(frozen=True)
class Mask:
    zeros: bool = False
    expects_nan: bool = False
    entries: Any = None  # a sparse boolean matrix of the masked entries

    @classmethod
    def parse(cls, mask: MaskLike, shape: tuple[int, int], threads: int) -> Self:
        if mask is None:
            return cls()
        keywords, entries = set(), None
        for item in split_mask_argument(mask):
            if _is_keyword(item):
                keywords.add(check_choice("mask", item, ("zeros", "NA")))
            elif item is not None:
                item = load_matrix(item)
                matrix, view = validate_matrix("mask", item, threads)
                if matrix.shape != shape:
                    raise ValueError(f"mask has shape {matrix.shape}, but the data has shape {shape}")
                if view.stats.missing_count:
                    raise ValueError(
                        "mask contains NaN; use non-zero for masked entries and 0 for the others"
                    )
                is_masked = sparse.csc_array(matrix != 0)
                entries = is_masked if entries is None else entries + is_masked
        entries = entries if entries is not None and entries.nnz else None
        return cls("zeros" in keywords, "NA" in keywords, entries)

    def count_unexpected_nan(self, missing_count: int) -> int:
        """The number of missing values that this mask neither covers nor declares with "NA"."""
        return (
            0 if self.expects_nan else missing_count - (0 if self.entries is None else int(self.entries.nnz))
        )

    def transposed(self) -> Self:
        entries = None if self.entries is None else self.entries.T
        return replace(self, entries=entries)
