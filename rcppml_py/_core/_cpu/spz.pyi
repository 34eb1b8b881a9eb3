from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

class FormatError(ValueError): ...

class File:
    def __init__(self, path: Path) -> None: ...
    @property
    def size(self) -> int: ...
    def read(self, offset: int, length: int) -> bytes: ...
    def close(self) -> None: ...

class Section:
    def __init__(
        self,
        file: File,
        index: bytes,
        *,
        rows: int,
        columns: int,
        chunk_columns: int,
        entries: int,
        value_type: int,
        data_begin: int,
        data_end: int,
        row_map: NDArray[np.int32],
    ) -> None: ...
    @property
    def rows(self) -> int: ...
    @property
    def columns(self) -> int: ...
    @property
    def chunk_columns(self) -> int: ...
    def chunk_entries(self) -> NDArray[np.int64]: ...
    def decode(
        self, chunks: NDArray[np.int64], threads: int
    ) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int64]]: ...

def encode(
    values: NDArray[Any],
    rows: NDArray[np.int32],
    starts: NDArray[np.int64],
    *,
    value_type: int,
    chunk_columns: int,
    first_column: int,
    first_byte: int,
    threads: int,
) -> tuple[bytes, list[bytes]]: ...
def compress(symbols: NDArray[np.uint8]) -> bytes: ...
def decompress(panel: bytes, count: int) -> NDArray[np.uint8]: ...
