"""Collects a vignette's text, tables and figures into a Markdown page.

Every vignette takes the output directory as its one optional argument.
"""

import ast
import inspect
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from textwrap import dedent
from typing import Any

import pandas as pd


class Page:
    def __init__(self, name: str, title: str) -> None:
        self.output_directory = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "output"
        self.output_directory.mkdir(parents=True, exist_ok=True)
        self._name, self._figure_count = name, 0
        self._blocks: list[str] = []
        self.add_text(f"# {title}")

    def add_text(self, text: str) -> None:
        self._blocks.append(dedent(text).strip())
        print(self._blocks[-1], end="\n\n", flush=True)

    def add_code(self, content: object, language: str = "text") -> None:
        self.add_text(f"```{language}\n{dedent(str(content)).strip(chr(10))}\n```")

    def show_source(self) -> AbstractContextManager[None]:
        """Adds the body of the calling ``with`` statement, so that the page shows the executed code."""
        caller = inspect.stack()[1]
        source = Path(caller.filename).read_text(encoding="utf-8")
        statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.With))
        statement = next(node for node in statements if node.lineno == caller.lineno)
        self.add_code("\n".join(source.splitlines()[statement.lineno : statement.end_lineno]), "python")
        return nullcontext()

    def add_table(self, frame: pd.DataFrame, float_format: str = ".4g") -> None:
        def format_row(cells: Any) -> str:
            texts = (format(cell, float_format) if isinstance(cell, float) else str(cell) for cell in cells)
            return "| " + " | ".join(text.replace("|", r"\|") for text in texts) + " |"

        separator = "|---" * frame.shape[1] + "|"
        rows = map(format_row, frame.itertuples(index=False))
        self.add_text("\n".join([format_row(frame.columns), separator, *rows]))

    def add_figure(self, figure: Any, caption: str) -> None:
        self._figure_count += 1
        file_name = f"{self._name}-{self._figure_count}.png"
        figure.savefig(self.output_directory / file_name, dpi=110, bbox_inches="tight")
        self.add_text(f"![{caption}]({file_name})")

    def write(self) -> None:
        path = self.output_directory / f"{self._name}.md"
        path.write_text("\n\n".join(self._blocks) + "\n", encoding="utf-8")
        print(f"Wrote {path}")
