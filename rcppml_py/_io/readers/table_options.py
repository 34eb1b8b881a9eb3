"""The options of `read_matrix` that apply to tables."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from rcppml_py._utils.validation import check_flag, check_integer

type ColumnSelector = str | int | slice | Iterable[str | int]


@dataclass(frozen=True)
class TableOptions:
    header: bool | None = None
    row_names: bool | str | None = None
    columns: ColumnSelector | None = None
    annotations: ColumnSelector | None = None
    skip_lines: int | Iterable[int] = 0
    na_values: str | Iterable[str] = ()
    sep: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.header is not None:
            object.__setattr__(self, "header", check_flag("header", self.header))
        if not isinstance(self.row_names, str | None):
            object.__setattr__(self, "row_names", check_flag("row_names", self.row_names))
        if self.sep is not None and (not isinstance(self.sep, str) or len(self.sep.encode()) != 1):
            raise ValueError(f"sep must be one ASCII character, not {self.sep!r}")
        if self.columns is not None and self.annotations is not None:
            raise ValueError("pass columns or annotations, not both")
        tokens = self.na_values if np.iterable(self.na_values) else str(self.na_values)
        object.__setattr__(self, "na_values", (tokens,) if isinstance(tokens, str) else (*map(str, tokens),))

    def get_skipped_lines(self) -> Collection[int]:
        if isinstance(self.skip_lines, Iterable):
            return {check_integer("each of skip_lines", number, 1) for number in self.skip_lines}
        return range(1, check_integer("skip_lines", self.skip_lines, 0) + 1)


def select_columns(option: str, selector: ColumnSelector, names: list[str]) -> list[int]:
    """Return the 0-based indices in the file. A slice of names includes its end, as in pandas."""
    indices_by_name: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        indices_by_name.setdefault(name, []).append(index)

    def find_indices(key: str | int) -> list[int]:
        if isinstance(key, str) and key in indices_by_name:
            return indices_by_name[key]
        if isinstance(key, int | np.integer) and not isinstance(key, bool) and 0 <= key < len(names):
            return [int(key)]
        raise ValueError(
            f"{option} has {key!r}, which is neither a column name ({', '.join(names[:6])}, ...) nor an "
            f"index from 0 to {len(names) - 1}"
        )

    if isinstance(selector, slice):
        start = find_indices(selector.start)[0] if isinstance(selector.start, str) else selector.start
        stop = find_indices(selector.stop)[-1] + 1 if isinstance(selector.stop, str) else selector.stop
        return list(range(len(names))[start : stop : selector.step])
    keys = [selector] if isinstance(selector, str) or not isinstance(selector, Iterable) else selector
    return list(dict.fromkeys(index for key in keys for index in find_indices(key)))
