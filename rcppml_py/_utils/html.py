"""HTML rendering of models and results for notebooks. All text is escaped."""

from collections.abc import Mapping
from html import escape

import pandas as pd

_CELL_STYLE = 'style="text-align:left;vertical-align:top"'


def render_text(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def render_frame(frame: pd.DataFrame, index: bool = True) -> str:
    return frame.to_html(index=index, max_rows=12, max_cols=20, float_format="{:.6g}".format, border=0)


def render_panel(title: str, rows: Mapping[str, str]) -> str:
    """`rows` maps a label to HTML."""
    body = "".join(
        f"<tr><th {_CELL_STYLE}>{escape(label)}</th><td {_CELL_STYLE}>{html}</td></tr>"
        for label, html in rows.items()
    )
    return f"<div><strong>{escape(title)}</strong><table>{body}</table></div>"
