"""The signature, footer and checksum common to sparse and dense files."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from rcppml_py._core import spz
from rcppml_py._utils.atomic_write import PathLike

MAGIC = b"SPRZ"
HEADER_BYTES = 128
SPARSE, DENSE = 2, 3
MAX_EXTENT = 2**31 - 1

_SIGNATURE = struct.Struct("<4sHH")
_FOOTER = struct.Struct("<III4s")
_END_MAGIC = b"SPEN"
_BUFFER_BYTES = 1 << 18


def require_format(condition: object, message: str) -> None:
    """Raise FormatError unless `condition` holds. ``open_container`` reports it as file corruption."""
    if not condition:
        raise spz.FormatError(message)


def count_chunks(columns: int, width: int) -> int:
    require_format(width >= 1, "the chunk width is 0")
    return -(-columns // width)


def iter_bytes(file: spz.File, begin: int, end: int) -> Iterator[bytes]:
    for offset in range(begin, end, _BUFFER_BYTES):
        yield file.read(offset, min(_BUFFER_BYTES, end - offset))


class Container:
    """An open .spz file with a valid signature and footer."""

    def __init__(self, path: Path, file: spz.File) -> None:
        self.path, self.file = path, file
        header = file.read(0, min(file.size, HEADER_BYTES))
        if not header.startswith(MAGIC):
            raise ValueError(f"{path} is not a .spz file: it does not begin with the magic bytes SPRZ")
        require_format(len(header) >= _SIGNATURE.size, "it is truncated inside the header")
        _, self.version, header_bytes = _SIGNATURE.unpack_from(header)
        if self.version not in (SPARSE, DENSE):
            raise ValueError(f"{path} is a version {self.version} .spz file; only 2 and 3 can be read")
        self.header_fields = header[_SIGNATURE.size :]
        self._footer_offset = file.size - _FOOTER.size
        require_format(self._footer_offset >= HEADER_BYTES, f"it is truncated to {file.size} bytes")
        footer = _FOOTER.unpack(file.read(self._footer_offset, _FOOTER.size))
        self._metadata_bytes, self._checksum, self._chunk_count, end_magic = footer
        require_format(end_magic == _END_MAGIC, "the footer is missing, so it is probably truncated")
        require_format(header_bytes == HEADER_BYTES, f"the header length {header_bytes} is invalid")

    def check_layout(
        self, rows: int, cols: int, chunk_cols: int, chunk_count: int, metadata_offset: int
    ) -> None:
        """Validate the header fields common to both versions."""
        require_format(max(rows, cols) <= MAX_EXTENT, f"{rows} x {cols} is over the limit {MAX_EXTENT}")
        is_valid_count = chunk_count == self._chunk_count == count_chunks(cols, chunk_cols)
        require_format(is_valid_count, f"the chunk count {chunk_count} is invalid")
        is_valid_offset = metadata_offset == self._metadata_offset >= HEADER_BYTES
        require_format(is_valid_offset, f"the metadata offset {metadata_offset} is invalid")

    @property
    def _metadata_offset(self) -> int:
        return int(self._footer_offset - self._metadata_bytes)

    def read_metadata(self) -> bytes:
        return self.file.read(self._metadata_offset, self._metadata_bytes)

    def verify_checksum(self) -> None:
        checksum = 0
        for buffer in iter_bytes(self.file, 0, self._footer_offset):
            checksum = zlib.crc32(buffer, checksum)
        require_format(checksum == self._checksum, "its CRC-32 checksum does not match its content")


@contextmanager
def open_container(path: PathLike, stays_open: bool = False) -> Iterator[Container]:
    """Open a file. A FormatError in the ``with`` block is re-raised as a ValueError that names the file.

    With `stays_open`, the file is closed only when its last section is released.
    """
    path = Path(path).expanduser()
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise ValueError(f"{path} is not a regular file")
    path.open("rb").close()  # raises the specific OSError, which a C++ stream does not report
    file = spz.File(path)
    try:
        yield Container(path, file)
    except spz.FormatError as error:
        raise ValueError(f"{path} is corrupt: {error}") from None
    finally:
        if not stays_open:
            file.close()


def write_container(
    output: IO[bytes],
    version: int,
    header_fields: bytes,
    body: Iterable[bytes],
    metadata: bytes,
    chunk_count: int,
) -> None:
    checksum = 0
    for buffers in ([_SIGNATURE.pack(MAGIC, version, HEADER_BYTES), header_fields], body, [metadata]):
        for buffer in buffers:
            output.write(buffer)
            checksum = zlib.crc32(buffer, checksum)
    output.write(_FOOTER.pack(len(metadata), checksum, chunk_count, _END_MAGIC))
