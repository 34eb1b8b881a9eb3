"""Memory, CPU quotas, iteration limits, and the scope of the global options."""

import gc
import math
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import rcppml_py as rml
from rcppml_py._utils import cgroup, memory
from rcppml_py._utils.options import _count_cpus

COUNTS = np.random.default_rng(0).poisson(3, (30, 20)).astype(float)


@pytest.fixture
def mock_cgroup(tmp_path, monkeypatch):
    def write_files(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(cgroup, "_MEMBERSHIP_FILE", tmp_path / "membership")
    monkeypatch.setattr(cgroup, "_MOUNT_POINT", tmp_path)
    return write_files


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/slurm/job/step", {"slurm/job/memory.max": 2**29, "slurm/job/step/memory.max": "max"}),
        ("0::/slurm/job", {"slurm/memory.max": 2**30, "slurm/job/memory.max": 2**29}),
        ("0::/", {"memory.max": 2**29}),
        ("4:memory:/slurm/job\n1:cpu:/\n0::/", {"memory/slurm/memory.limit_in_bytes": 2**29}),
        ("4:memory:/docker/a:b", {"memory/memory.limit_in_bytes": 2**29}),
    ],
)
def test_memory_limit_includes_ancestor_cgroups(mock_cgroup, membership, files):
    mock_cgroup(membership, files)
    assert cgroup.read_memory_limit() == 2**29
    if not psutil.WINDOWS:
        assert memory.get_memory_limit.__wrapped__() == 2**29


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/job/step", {"job/cpu.max": "250000 100000", "job/step/cpu.max": "max 100000"}, 3),
        ("2:cpu,cpuacct:/job", {"cpu/job/cpu.cfs_quota_us": 500, "cpu/job/cpu.cfs_period_us": 1000}, 1),
        ("2:cpu,cpuacct:/job", {"cpu/job/cpu.cfs_quota_us": -1, "cpu/job/cpu.cfs_period_us": 1000}, 64),
    ],
)
def test_cpu_count_obeys_nested_quota(mock_cgroup, monkeypatch, membership, files, expected):
    mock_cgroup(membership, files)
    monkeypatch.setattr("joblib.cpu_count", lambda: 64)
    assert _count_cpus.__wrapped__(None) == expected


@pytest.mark.usefixtures("mock_cgroup")
def test_limits_are_infinite_without_cgroups():
    assert cgroup.read_memory_limit() == cgroup.read_cpu_quota() == math.inf


@pytest.mark.parametrize("compat", ["default", "R"])
@pytest.mark.parametrize(
    "options", [{"k": 3000}, {"k": [2, 3000]}, {"k": "auto", "cv_k_range": (3000, 3001)}]
)
def test_oversized_rank_raises(compat, options):
    with pytest.raises(ValueError, match="=3000 is too large for a 30 x 20 matrix"):
        rml.nmf(COUNTS, compat=compat, **options)


def test_rank_beyond_memory_limit_raises(monkeypatch):
    monkeypatch.setattr(memory, "get_memory_limit", lambda: 10_000)
    for call in (rml.nmf, rml.svd, lambda data, k: rml.simulate_counts(*data.shape, k)):
        with pytest.raises(MemoryError, match="k=20"):
            call(COUNTS, 20)


@pytest.mark.parametrize(
    ("name", "options"),
    [("irls_max_iter", {"robust": True, "irls_tol": 0}), ("cd_maxit", {"solver": "cd", "cd_tol": 1e-300})],
)
def test_iterations_between_signal_polls_are_bounded(name, options):
    with pytest.warns(UserWarning, match=f"{name} is reduced"):
        assert rml.nmf(COUNTS, 3, seed=1, maxit=1, **options, **{name: 10**9}).iter == 1


@pytest.mark.parametrize("compat", ["default", "R"])
@pytest.mark.parametrize(
    "options", [{"L21": 0.1}, {"angular": 0.1}, {"target_H": np.ones((3, 20)), "target_lambda": 0.1}]
)
def test_nnls_releases_its_resources(compat, options):
    def run_nnls():
        data = COUNTS.copy()
        rml.nnls(w=COUNTS[:, :3], A=data, threads=2, compat=compat, **options)
        return weakref.ref(data)

    def count_resources():
        process = psutil.Process()
        return process.num_threads(), process.num_handles() if psutil.WINDOWS else process.num_fds()

    run_nnls()
    initial_counts, call_count = count_resources(), 5
    references = [run_nnls() for _ in range(call_count)]
    if any(reference() is not None for reference in references):
        gc.collect()
    assert all(reference() is None for reference in references)
    assert np.all(np.subtract(count_resources(), initial_counts) < call_count)


def test_overlapping_option_blocks_are_independent():
    expected, barrier = repr(rml.options()), threading.Barrier(2, timeout=30)

    def read_options_in_block(values):
        with rml.options(**values):
            barrier.wait()
            observed = rml.options.compat, rml.options.threads
            barrier.wait()
        return observed

    with ThreadPoolExecutor(2) as pool:
        observed = list(pool.map(read_options_in_block, [{"compat": "R"}, {"threads": 1}]))
    assert observed == [("R", 0), ("default", 1)]
    assert repr(rml.options()) == expected


def test_block_is_not_visible_before_it_is_entered(monkeypatch):
    monkeypatch.setattr("rcppml_py._utils.option_store._ENTER_TIMEOUT_SECONDS", 30)
    with ThreadPoolExecutor(1) as pool:
        block = rml.options(compat="R")
        future = pool.submit(lambda: rml.options.compat)
        with pytest.raises(TimeoutError):
            future.result(timeout=0.02)
        with block:
            assert (future.result(), rml.options.compat) == ("default", "R")


def test_block_that_is_entered_after_a_read_is_restored():
    block = rml.options(compat="R")
    assert rml.options.compat == "R"
    with block:
        assert block.compat == "R"
    assert rml.options.compat == "default"


def test_permanent_option_applies_to_all_threads_without_waiting(monkeypatch):
    monkeypatch.setattr("rcppml_py._utils.option_store._ENTER_TIMEOUT_SECONDS", 60)
    try:
        rml.options(threads=1)
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(lambda: rml.options.threads).result(timeout=30) == 1
    finally:
        rml.options.threads = 0
    assert rml.options.threads == 0
