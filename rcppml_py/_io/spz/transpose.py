"""Adds a transpose section to an existing sparse file."""

from tempfile import TemporaryFile
from typing import IO

from rcppml_py._io.spz.chunks import ChunkReader
from rcppml_py._io.spz.container import iter_bytes
from rcppml_py._io.spz.encoding import (
    Annotations,
    EncodedSection,
    SectionEncoder,
    narrow_dtypes,
    write_sparse,
)
from rcppml_py._io.spz.sparse_file import SparseFile
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._io.spz.transposer import Transposer
from rcppml_py._utils.options import resolve_thread_count


def copy_with_transpose(file: SparseFile, output: IO[bytes]) -> None:
    file.container.verify_checksum()
    header, threads, directory = file.header, resolve_thread_count(None), file.container.path.parent
    with TemporaryFile(dir=directory) as scratch_file, TemporaryFile(dir=directory) as chunk_file:
        transposer = Transposer(scratch_file, header.rows)
        # The transpose of a file with permuted rows has its columns in the stored order.
        batches = ChunkReader(file.open_forward(reorder=False), threads).iter_batches()
        transposer.extend(narrow_dtypes(batch, file.value_type) for batch in batches)
        encoder = SectionEncoder(chunk_file, file.value_type, header.chunk_cols, SpzWriteStrategy(), threads)
        transpose = encoder.finish_section(transposer.iter_transposed(header.chunk_cols))
        begin, end = file.extents["data"]
        forward = EncodedSection(file.read_index(), end - begin, iter_bytes(file.container.file, begin, end))
        obs, var = file.read_extent("obs"), file.read_extent("var")
        annotations = Annotations(obs, var, file.container.read_metadata())
        write_sparse(output, header._replace(transpose_cols=0), forward, transpose, annotations)
