import os
import signal
import sys
import threading

import pandas as pd
import pytest
from fixture_paths import REPOSITORY_ROOT
from scipy import sparse

import rcppml_py as rml
from rcppml_py import _core
from rcppml_py._datasets import files as _files

SHARED_DATA_DIRECTORY = REPOSITORY_ROOT.parent / "shared" / "data"


@pytest.fixture(scope="session", autouse=True)
def offline_data():
    """Load RcppML's data sets from local files, and skip a test that would download one."""
    download = _files._download

    def download_from_loopback(name, entry):
        if not entry.get("url", "").startswith("https:"):
            return download(name, entry)
        pytest.skip(f"{entry['file']} is neither in data/ nor in the directory that RCPPML_DATA names")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_files, "_download", download_from_loopback)
        if not os.environ.get("RCPPML_DATA") and SHARED_DATA_DIRECTORY.is_dir():
            patch.setenv("RCPPML_DATA", str(SHARED_DATA_DIRECTORY))
        yield


@pytest.fixture(scope="session")
def pbmc_mini():
    return rml.data("pbmc_mini")


@pytest.fixture(scope="session")
def pbmc3k():
    return rml.data("pbmc3k")


@pytest.fixture(scope="session")
def hawaiibirds():
    return rml.data("hawaiibirds")


@pytest.fixture(scope="session")
def anndata():
    """The anndata module. Skips the test if it is not installed."""
    return pytest.importorskip("anndata", reason="needs anndata, which the test extra omits on Python 3.15")


@pytest.fixture(scope="session")
def build_anndata(anndata):
    """A function that converts a named genes x cells matrix to AnnData."""

    def build_cells_by_genes(counts):
        cells, genes = (pd.DataFrame(index=list(names)) for names in (counts.colnames, counts.rownames))
        return anndata.AnnData(sparse.csr_matrix(counts.T, copy=True), cells, genes)

    return build_cells_by_genes


@pytest.fixture
def use_instruction_set():
    """A function that selects the kernels until the test ends, or skips it if the CPU lacks them."""

    def select_instruction_set(name):
        if name not in _core.instruction_sets():
            pytest.skip(f"this processor has no {name}")
        _core.use_instruction_set(name)

    original = rml.instruction_set()
    yield select_instruction_set
    _core.use_instruction_set(original)


@pytest.fixture
def fit_results(monkeypatch):
    """A list that receives the result of each call of `_core.fit_model`."""
    results, fit_model = [], _core.fit_model

    def record_fit(*arguments, **options):
        results.append(fit_model(*arguments, **options))
        return results[-1]

    monkeypatch.setattr(_core, "fit_model", record_fit)
    return results


@pytest.fixture
def schedule_sigint():
    """A function that sends SIGINT to this process after `delay` seconds."""
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
    timers = []

    def schedule(delay):
        timers.append(threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)))
        timers[-1].start()

    # A background process inherits SIG_IGN for SIGINT.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield schedule
    for timer in timers:
        timer.cancel()  # otherwise a test that fails early would interrupt the whole run
    signal.signal(signal.SIGINT, previous)
