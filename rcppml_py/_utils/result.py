"""The base class of the typed results that correspond to R lists."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from html import escape
from typing import Any

import pandas as pd

from rcppml_py._utils.html import render_frame, render_panel


@dataclass(frozen=True, eq=False, repr=False)
class Result(Mapping[str, Any]):
    """Fields are read as ``result.name`` or ``result["name"]``. A field that does not apply is None."""

    def __getitem__(self, name: str) -> Any:
        if name not in self.__dataclass_fields__:
            raise KeyError(f"no field {name!r}; the fields are {', '.join(self)}")
        return getattr(self, name)

    def __iter__(self) -> Iterator[str]:
        return (field.name for field in fields(self) if field.name in self)

    def __contains__(self, name: object) -> bool:
        return name in self.__dataclass_fields__ and getattr(self, str(name)) is not None

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        width = max(map(len, self), default=0)
        return "\n".join(f"{name:<{width}}  {_format_value(value)}" for name, value in self.items())

    def _repr_html_(self) -> str:
        return render_panel(type(self).__name__, {name: _render_value(value) for name, value in self.items()})


def _render_value(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return render_frame(value, index=not isinstance(value.index, pd.RangeIndex))
    if isinstance(value, dict):
        return escape(", ".join(map(str, value)))
    return str(value._repr_html_()) if hasattr(value, "_repr_html_") else escape(_format_value(value))


def _format_value(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if shape := getattr(value, "shape", ()):
        return f"<{' x '.join(map(str, shape))} {type(value).__name__}>"
    return str(value)
