"""Temporary files are removed on a file system that cannot delete an open file, as on Windows."""

import gc
import os
import tempfile

import numpy as np
import psutil
import pytest
from scipy import sparse

import rcppml_py as rml


@pytest.fixture(autouse=True)
def lock_open_files(monkeypatch, tmp_path):
    def guard(operation):
        def run_unless_open(*paths, dir_fd=None):
            # On Windows, tempfile's anonymous files are deleted on close instead of being unlinked.
            if not os.path.basename(paths[0]).startswith(tempfile.gettempprefix()) and any(
                is_open(path, dir_fd) for path in paths
            ):
                raise PermissionError(f"{paths} is open")
            return operation(*paths, **({} if dir_fd is None else {"dir_fd": dir_fd}))

        return run_unless_open

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "unlink", guard(os.unlink))
    monkeypatch.setattr(os, "replace", guard(os.replace))


def is_open(path, dir_fd):
    if not os.access(path, os.F_OK, dir_fd=dir_fd):
        return False
    status = os.stat(path, dir_fd=dir_fd)
    return any(os.path.samestat(status, os.stat(file.path)) for file in psutil.Process().open_files())


@pytest.fixture
def counts():
    return sparse.csc_array(np.random.default_rng(0).poisson(1, (30, 20)).astype(float))


def test_stream_removes_its_files_when_released(counts, tmp_path):
    streamed = rml.stream(counts)
    gc.collect()
    actual = rml.nmf(streamed, 2, seed=1, maxit=3)
    np.testing.assert_allclose(actual.prod(), rml.nmf(counts, 2, seed=1, maxit=3).prod(), atol=1e-8)
    assert list(tmp_path.iterdir())
    del streamed
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_writers_close_files_before_removing_them(counts, tmp_path):
    path = tmp_path / "counts.spz"
    with rml.st_writer(path, chunk_cols=4, include_transpose=False) as writer:
        writer.write(counts)
        writer.write(counts / 2)  # re-encodes the first block in a new temporary file
    rml.st_add_transpose(path, verbose=False)
    np.testing.assert_array_equal(rml.st_read(path).toarray(), sparse.hstack([counts, counts / 2]).toarray())
    assert list(tmp_path.iterdir()) == [path]
