"""Parses blocks of separated numbers with pandas, on several threads."""

import csv
import io
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pandas as pd

from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import Floats

_FIELDS_PER_LINE = 16
_MAX_THREADS = 4  # more would wait for the thread that reads the lines


def parse_number_block(lines: list[str], sep: str, decimal: str, na_values: Collection[str]) -> Floats | None:
    """Return all fields as a vector, or None unless each is a number in the form that pandas parses.

    pandas has a fixed cost per column, which dominates in a few rows of a wide table. So the fields are
    first wrapped into short lines.
    """
    content = np.frombuffer(bytearray(sep.join([*lines, *"0" * _FIELDS_PER_LINE]), "utf-8"), np.uint8)
    if any("\n" in line for line in lines):
        return None
    offsets = np.flatnonzero(content == ord(sep))
    line_ends = offsets[_FIELDS_PER_LINE - 1 :: _FIELDS_PER_LINE]
    content[line_ends] = ord("\n")
    frame = pd.read_csv(
        io.BytesIO(content[: line_ends[-1] + 1].data),
        sep=sep,
        header=None,
        names=range(_FIELDS_PER_LINE),
        decimal="." if decimal == sep else decimal,
        na_values=list(na_values),
        keep_default_na=False,
        quoting=csv.QUOTE_NONE,
        skip_blank_lines=False,
        low_memory=False,
    )
    if any(dtype.kind not in "iuf" for dtype in frame.dtypes):
        return None
    values = np.stack([column.to_numpy() for _, column in frame.items()], axis=1, dtype=np.float64)
    return values.ravel()[: len(offsets) + 1 - _FIELDS_PER_LINE]


def map_blocks[T, R](function: Callable[[T], R], blocks: Iterable[T]) -> Iterator[tuple[T, R]]:
    """Yield each block with its result, in order, holding one pending block per thread."""
    thread_count = min(resolve_thread_count(None), _MAX_THREADS)
    if thread_count == 1:
        yield from ((block, function(block)) for block in blocks)
        return
    pending: deque[tuple[T, Future[R]]] = deque()
    with ThreadPoolExecutor(thread_count) as executor:
        for block in blocks:
            pending.append((block, executor.submit(function, block)))
            if len(pending) > thread_count:
                oldest, future = pending.popleft()
                yield oldest, future.result()
        yield from ((block, future.result()) for block, future in pending)
