import os
import subprocess
import sys

import numpy as np
import pytest
from spz_fuzz import run_fuzzer
from spz_helpers import load_fixture, make_counts, patch_field

import rcppml_py as rml
from rcppml_py._utils import memory as _memory


@pytest.fixture
def path(tmp_path):
    rml.st_write(make_counts(), tmp_path / "a.spz")
    return tmp_path / "a.spz"


def test_fuzzed_files_load_or_raise(tmp_path):
    outcomes = run_fuzzer(tmp_path, seed=0, round_count=1500)
    assert min(outcomes["read"], outcomes["raised"]) > 1000


@pytest.mark.parametrize(
    ("name", "read"), [("one_by_one", rml.st_read), ("dense_integer", rml.st_read_dense)]
)
def test_every_truncation_and_bit_flip_raises(path, name, read):
    content = load_fixture(name)[0].read_bytes()
    for offset in range(len(content)):
        for corrupted in (
            content[:offset],
            content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :],
        ):
            path.write_bytes(corrupted)
            with pytest.raises(ValueError, match=r"a\.spz"):
                read(path)


@pytest.mark.parametrize(
    ("layout", "offset", "value", "message"),
    [
        ("4s", 0, b"GIF8", "not a .spz file"),
        ("<H", 4, 1, "version 1"),
        ("<I", 8, 2**31, "over the limit"),
        ("<I", 8, 30, "row is out of range"),
        ("<Q", 16, 2**60, "entry count"),
        ("<Q", 16, 1, "index disagrees"),
        ("<I", 24, 0, "chunk width is 0"),
        ("B", 40, 9, "value type 9"),
        ("B", 42, 1, "permutation is missing"),
        ("<Q", 48, 2**63, "index offset"),
        ("<Q", 72, 2**63, "transpose offset"),
        ("<Q", 80, 200, "metadata offset"),
        ("<I", 128 + 12, 2**32 - 1, "outside its section"),
    ],
)
def test_invalid_header_field_raises(path, layout, offset, value, message):
    patch_field(path, layout, offset, value)
    with pytest.raises(ValueError, match=message):
        rml.st_read(path)


def test_mismatched_format_or_invalid_path_raises(path):
    with pytest.raises(ValueError, match=r"read it with st_read$"):
        rml.st_read_dense(path)
    with pytest.raises(ValueError, match="st_read_dense"):
        rml.st_read_obs(load_fixture("dense_raw")[0])
    with pytest.raises(FileNotFoundError):
        rml.st_read(path.with_name("absent.spz"))
    with pytest.raises((IsADirectoryError, PermissionError)):
        rml.st_info(path.parent)


def declare_four_billion_entries(path):
    patch_field(path, "<I", 8, 2**31 - 1)
    patch_field(path, "<Q", 16, 2**32 - 1)
    patch_field(path, "<I", 128 + 8, 2**32 - 1)


def test_declared_size_above_memory_limit_raises(path, monkeypatch):
    monkeypatch.setattr(_memory, "get_memory_limit", lambda: 1e9)
    declare_four_billion_entries(path)
    with pytest.raises(MemoryError, match="the limit is 1 GB"):
        rml.st_read(path)
    rml.st_write_dense(np.zeros((2, 2)), path, codec="fp32_rans")
    patch_field(path, "<IIQ", 8, 2**30, 2, 2**31)
    with pytest.raises(MemoryError, match="the limit is 1 GB"):
        rml.st_read_dense(path)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_declared_size_above_address_space_limit_raises(path):
    declare_four_billion_entries(path)
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30));"
        "import rcppml_py; rcppml_py.st_read(sys.argv[1])"
    )
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.run(
        [sys.executable, "-c", script, path], capture_output=True, text=True, env=environment
    )
    assert process.returncode == 1
    assert "MemoryError" in process.stderr
    assert "in st_read" in process.stderr
