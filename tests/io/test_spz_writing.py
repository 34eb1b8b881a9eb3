import errno
import os
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from spz_helpers import assert_matrix_equal, make_counts

import rcppml_py as rml
from rcppml_py._arrays.named import attach_names
from rcppml_py._core import spz


@pytest.fixture
def path(tmp_path):
    return tmp_path / "zellen ä.spz"


def write_blocks(x, path):
    with rml.st_writer(path) as writer:
        writer.write(x)


def test_write_result_matches_file(path, capsys):
    written = rml.st_write(
        attach_names(make_counts(), colnames=range(40)), path, chunk_bytes=4 * 60 * 16, verbose=True
    )
    assert written.compressed_bytes == path.stat().st_size
    assert written["raw_bytes"] == 12 + 4 * 41 + 6 * make_counts().nnz
    assert (written.has_rownames, written.has_colnames, written.has_obs) == (False, True, False)
    assert rml.st_chunk_ranges(path).to_dict("list") == {"start": [0, 16, 32], "end": [16, 32, 40]}
    assert f"{written.ratio:.2f}" in capsys.readouterr().out
    dense = rml.st_write_dense(np.eye(3), path, chunk_cols=2)
    assert (dense.codec, dense.raw_bytes, dense.file_bytes) == ("raw_fp32", 36, path.stat().st_size)
    assert rml.st_chunk_ranges(path).end.tolist() == [2, 3]


@pytest.mark.parametrize(
    "write", [rml.st_write, rml.st_write_dense, write_blocks, lambda _, path: rml.st_add_transpose(path)]
)
def test_full_disk_preserves_existing_file(path, monkeypatch, write):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    rml.st_write(make_counts(), path, include_transpose=False)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        write(np.eye(3), path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")
def test_overwrite_preserves_links_and_permissions(path):
    rml.st_write(make_counts(), path)
    path.chmod(0o600)
    link = path.with_name("link.spz")
    link.symlink_to(path)
    rml.st_write(np.eye(2), link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, rml.st_info(path).rows) == (True, 0o600, 2)


def make_malformed(indices, indptr):
    matrix = sparse.csr_array(np.eye(2))
    matrix.indices, matrix.indptr = np.int32(indices), np.int32(indptr)
    return matrix


@pytest.mark.parametrize(
    ("x", "options", "error", "message"),
    [
        (np.ones(3), {}, ValueError, "must be a matrix"),
        ([["1"]], {}, TypeError, "real numbers"),
        ([[1j]], {}, TypeError, "real numbers"),
        (pd.DataFrame({"id": ["1"]}), {}, TypeError, "'id'"),
        ([[2**53 + 1]], {}, ValueError, "would round"),
        (pd.DataFrame({"a": [2**53 + 1], "b": [0.5]}), {}, ValueError, "would round"),
        (np.ma.masked_equal([[1, 2]], 2), {}, TypeError, "mask"),
        (make_malformed([0, 7], [0, 1, 2]), {}, ValueError, "malformed"),
        (make_malformed([0, 1], [0, 9, 0]), {}, ValueError, "malformed"),
        ([[1e40]], {"precision": "fp32"}, ValueError, "overflow float32"),
        (attach_names(np.eye(1), ["a\0b"]), {}, ValueError, "NUL"),
        (np.ones((2, 3)), {"obs": pd.DataFrame({"a": [1, 2, 3]})}, ValueError, r"per matrix row \(2\)"),
        ([[1]], {"var": {"a": [1]}}, TypeError, "DataFrame"),
        ([[1]], {"var": pd.DataFrame({"a": [[1]]})}, TypeError, "'a' has dtype object"),
        ([[1]], {"var": pd.DataFrame({"a": pd.Categorical([1])})}, TypeError, "not strings"),
        ([[1]], {"chunk_bytes": 0}, ValueError, "chunk_bytes"),
    ],
)
def test_invalid_input_raises_and_writes_no_file(path, x, options, error, message):
    with pytest.raises(error, match=message):
        rml.st_write(x, path, **options)
    assert not list(path.parent.iterdir())


def test_missing_directory_raises(path):
    with pytest.raises(FileNotFoundError, match="does not exist"):
        rml.st_write([[1]], path / "a.spz")


def test_section_above_4_gib_raises():
    arrays = np.uint8([1]), np.int32([0]), np.int64([0, 1])
    with pytest.raises(ValueError, match="4 GiB"):
        spz.encode(*arrays, value_type=0, chunk_columns=1, first_column=0, first_byte=2**32 - 9, threads=1)


def test_write_list_concatenates_names(path):
    first = pd.DataFrame([[1], [2]], ["a", "b"], ["x"])
    rml.st_write_list([first, np.eye(2)], path, var=pd.DataFrame({"n": [1, 2, 3]}))
    joined = rml.st_read(path)
    assert (list(joined.rownames), list(joined.colnames)) == (["a", "b"], ["x", "", ""])
    for blocks, message in (
        ([], "at least one"),
        ([first, np.eye(3)], "rows"),
        ([first, first[::-1]], "names"),
    ):
        with pytest.raises(ValueError, match=message):
            rml.st_write_list(blocks, path)


def test_writer_is_usable_after_invalid_block_or_table(path):
    block = make_counts(5, 3)
    with rml.st_writer(path, chunk_cols=4, var=pd.DataFrame({"n": [1]})) as writer:
        writer.write(block)
        block.data[:] = 7
        with pytest.raises(ValueError, match="same number of rows"):
            writer.write(np.eye(2))
        writer.write(block)
        with pytest.raises(ValueError, match="var must have"):
            writer.close()
        writer.var = pd.DataFrame({"n": range(6)})
        assert not path.exists()
    assert writer.result.has_var
    assert_matrix_equal(rml.st_read(path), sparse.hstack([make_counts(5, 3), block]))
    with pytest.raises(ValueError, match="closed"):
        writer.write(block)


def test_interrupted_writer_leaves_no_file(path):
    def write_and_interrupt():
        with rml.st_writer(path) as writer:
            writer.write(make_counts())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_and_interrupt()
    assert not list(path.parent.iterdir())
