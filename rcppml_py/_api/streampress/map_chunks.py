"""Applying a function to a sparse file one chunk at a time."""

from collections.abc import Callable, Generator
from contextlib import closing
from tempfile import TemporaryFile

from rcppml_py._arrays.named import NamedCsc, attach_names, take_names
from rcppml_py._io.spz.chunks import ChunkReader, Csc, slice_columns
from rcppml_py._io.spz.sparse_file import SparseFile, open_sparse
from rcppml_py._io.spz.transposer import Transposer
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.validation import check_flag


def st_map_chunks[T](
    path: PathLike, fn: Callable[[NamedCsc, int, int], T], transpose: bool = False, threads: int | None = 0
) -> list[T]:
    """Return the results of ``fn(chunk, start, end)`` for each chunk of a sparse file, in order.

    The checksum is verified first. Each chunk is decoded once, and only a few are in memory at a time.

    Args:
        path: A sparse .spz file.
        fn: Called with the named matrix ``A[:, start:end]``, ``start`` and ``end``.
        transpose: Pass ``A[start:end, :]`` instead. A file without a stored transpose is first transposed
            in a temporary file.
        threads: The maximum number of decoding threads. ``fn`` runs on the calling thread.
    """
    if not callable(fn):
        raise TypeError(f"fn must be callable, not {fn!r}")
    is_transposed, results = check_flag("transpose", transpose), []
    with (
        open_sparse(path) as file,
        closing(_iter_batches(file, is_transposed, resolve_thread_count(threads))) as batches,
    ):
        file.container.verify_checksum()
        rownames, colnames = file.metadata.get_names(0), file.metadata.get_names(1)
        width, end = file.header.transpose_width if is_transposed else file.header.chunk_cols, 0
        for batch in batches:
            for offset in range(0, batch.shape[1], width):
                block = slice_columns(batch, offset, offset + width)
                start, end = end, end + block.shape[1]
                if is_transposed:
                    chunk = attach_names(block.T.tocsc(), take_names(rownames, slice(start, end)), colnames)
                else:
                    chunk = attach_names(block.copy(), rownames, take_names(colnames, slice(start, end)))
                results.append(fn(chunk, start, end))
    return results


def _iter_batches(file: SparseFile, is_transposed: bool, threads: int) -> Generator[Csc, None, None]:
    """Yield the matrix or its transpose in batches of complete chunks."""
    if section := file.open_transpose() if is_transposed else file.open_forward():
        yield from ChunkReader(section, threads).iter_batches()
        return
    with TemporaryFile() as scratch_file:
        transposer = Transposer(scratch_file, file.header.rows)
        transposer.extend(ChunkReader(file.open_forward(), threads).iter_batches())
        yield from transposer.iter_transposed(file.header.transpose_width)
