"""Runs the Python examples of the manual, and records their output and figures.

A ``text`` block directly after a ``python`` block is that example's standard output. To regenerate those
blocks and the PNG files in docs/images, run ``python tests/docs/doc_examples.py [PAGE.md ...]``.
"""

import contextlib
import io
import re
import sys
import tempfile
import warnings
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib import pyplot

import rcppml_py as rml

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLE = re.compile(
    r"(?P<block>^```python\n(?P<source>.*?)^```\n)(?:\n```text\n(?P<output>.*?)^```\n)?",
    re.DOTALL | re.MULTILINE,
)
# Digits inside a name, such as RPS18, and cluster ids with a leading zero are text.
NUMBER = re.compile(r"((?<![\w.])-?(?:0|[1-9]\d*)(?:\.\d*)?(?:e[-+]?\d+)?(?!\w))")


@dataclass(frozen=True)
class PageResult:
    outputs: list[str]
    variables: dict
    figures: dict[str, bytes]


def find_examples(page_name):
    return list(EXAMPLE.finditer(PAGES[page_name].read_text(encoding="utf-8")))


def find_figure_names(page_name):
    return re.findall(r"\]\(images/([\w-]+\.png)\)", PAGES[page_name].read_text(encoding="utf-8"))


@cache
def run_page(page_name):
    """Runs the page's examples in order, in one namespace and in a temporary working directory."""
    matplotlib.use("agg")
    outputs, variables = [], {}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory,
        contextlib.chdir(directory),
        rml.options(),  # restores any option that an example sets
        warnings.catch_warnings(action="default"),
        pd.option_context("display.width", 120, "display.max_columns", 20),  # independent of the terminal
    ):
        for example in find_examples(page_name):
            line_offset = example.string.count("\n", 0, example.start("source"))
            code = compile("\n" * line_offset + example["source"], PAGES[page_name], "exec")
            with contextlib.redirect_stdout(io.StringIO()) as stdout:
                exec(code, variables)
            outputs.append(re.sub(r" +$", "", stdout.getvalue(), flags=re.MULTILINE))
        pyplot.close("all")
        return PageResult(outputs, variables, {path.name: path.read_bytes() for path in Path().glob("*.png")})


def matches_output(actual, expected, relative_tolerance):
    """Text must be equal except for whitespace.

    A number may differ by relative_tolerance or, unless it is an integer, by 1 in its last printed digit.
    """
    actual_tokens, expected_tokens = NUMBER.split(actual), NUMBER.split(expected)
    if ["".join(text.split()) for text in actual_tokens[::2]] != [
        "".join(text.split()) for text in expected_tokens[::2]
    ]:
        return False
    for tokens in zip(actual_tokens[1::2], expected_tokens[1::2], strict=True):
        actual_value, expected_value = map(Decimal, tokens)
        is_integer = all(token.lstrip("-").isdigit() for token in tokens)
        # NumPy omits trailing zeros, so the longer of the two numbers shows the precision.
        exponent = min(actual_value.as_tuple().exponent, expected_value.as_tuple().exponent)
        absolute_tolerance = 0 if is_integer else Decimal(10) ** exponent
        tolerance = max(absolute_tolerance, Decimal(relative_tolerance) * abs(expected_value))
        if abs(actual_value - expected_value) > tolerance:
            return False
    return True


def update_page(page_name):
    result = run_page(page_name)
    outputs = iter(result.outputs)

    def format_example(example):
        output = next(outputs)
        return example["block"] + (f"\n```text\n{output}```\n" if output else "")

    path = PAGES[page_name]
    path.write_text(EXAMPLE.sub(format_example, path.read_text(encoding="utf-8")), encoding="utf-8")
    for name in find_figure_names(page_name):
        (ROOT / "docs" / "images" / name).write_bytes(result.figures[name])


if __name__ == "__main__":
    for argument in sys.argv[1:] or PAGES:
        update_page(Path(argument).name)
