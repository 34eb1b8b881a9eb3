"""Mutates the reference .spz files, repairs their checksums, and passes them to every reader.

    python tests/support/spz_fuzz.py SECONDS [SEED]

The tests run a short, seeded session. For a long one, build the extension module with AddressSanitizer.
"""

import random
import struct
import sys
import tempfile
import time
import warnings
import zlib
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
from fixture_paths import REFERENCE_DIRECTORY
from scipy import sparse

import rcppml_py as rml
from rcppml_py._utils import memory as _memory

FIXTURES = sorted((REFERENCE_DIRECTORY / "spz").glob("*.spz"))
BOUNDARY_VALUES = [0, 1, 2, 127, 128, 255, 256, 16383, 16384, 65535, 2**23, 2**31 - 1, 2**31, 2**32 - 1]


def repair_checksum(content):
    """`content` with a valid checksum, so that a reader parses the corrupted bytes."""
    return bytes(content[:-12]) + struct.pack("<I", zlib.crc32(content[:-16])) + bytes(content[-8:])


def mutate_content(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        size = len(content)
        position = rng.randrange(
            *rng.choice([(8, 120), (128, min(size - 4, 400)), (128, size - 4), (128, size - 4)])
        )
        kind = rng.randrange(6)
        if kind == 0:
            content[position] ^= 1 << rng.randrange(8)
        elif kind == 1:
            content[position] = rng.randrange(256)
        elif kind == 2:
            struct.pack_into("<I", content, position & ~rng.choice([0, 3]), rng.choice(BOUNDARY_VALUES))
        elif kind == 3:
            content[position] = (content[position] + rng.choice([-2, -1, 1, 2])) % 256
        elif kind == 4:
            source, length = rng.randrange(size), rng.randint(1, 48)
            fragment = content[source : source + min(length, size - position)]
            content[position : position + len(fragment)] = fragment
        elif content[4] == 2 and size > 192:
            # The entry counts of the header and the index must agree, or the decoder is never reached.
            change = rng.choice([-1, 1, 7, 2048, 5000])
            for offset in (16, 136):
                struct.pack_into(
                    "<I", content, offset, (struct.unpack_from("<I", content, offset)[0] + change) % 2**32
                )
            struct.pack_into("<I", content, 8, rng.choice([struct.unpack_from("<I", content, 8)[0], 100_000]))
    return repair_checksum(content)


def assert_well_formed(matrix):
    rebuilt = sparse.csc_array((matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
    rebuilt.check_format(full_check=True)
    assert rebuilt.has_canonical_format


def run_all_readers(path, outcomes):
    def try_read(read, *args, **kwargs):
        try:
            result = read(path, *args, **kwargs)
        except (ValueError, MemoryError):
            outcomes["raised"] += 1
            return None
        outcomes["read"] += 1
        if sparse.issparse(result):
            assert_well_formed(result)
        return result

    if (info := try_read(rml.st_info)) is None:
        return
    if info.version == 3:
        matrix = try_read(rml.st_read_dense)
        assert matrix is None or matrix.shape == (info.rows, info.cols)
        return
    try_read(rml.st_read)
    try_read(rml.st_read_obs)
    try_read(rml.st_read_var)
    try_read(rml.st_slice, np.arange(min(info.rows, 1)), None)
    if info.row_sorted:
        try_read(rml.st_read, reorder=False)
    if info.rows < 1000:
        try_read(rml.st_map_chunks, lambda chunk, *_: assert_well_formed(chunk), transpose=True)


def run_fuzzer(directory, seed, round_count):
    """Count the reads that succeed and those that raise ValueError or MemoryError. Other errors propagate."""
    rng, outcomes, path = random.Random(seed), Counter(), Path(directory, "mutated.spz")
    originals = [fixture.read_bytes() for fixture in FIXTURES]
    with mock.patch.object(_memory, "get_memory_limit", return_value=1e8), rml.options(threads=1):
        for _ in range(round_count):
            path.write_bytes(mutate_content(rng.choice(originals), rng))
            run_all_readers(path, outcomes)
    return outcomes


if __name__ == "__main__":
    warnings.simplefilter("error")
    deadline, seed, total = time.monotonic() + float(sys.argv[1]), int([*sys.argv, 0][2]), Counter()
    with tempfile.TemporaryDirectory() as temporary_directory:
        while time.monotonic() < deadline:
            total += run_fuzzer(temporary_directory, seed, 500) + Counter(files=500)
            print(f"seed {seed}: {dict(total)}", flush=True)
            seed += 1
