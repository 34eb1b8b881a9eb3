"""The optional CUDA extension, and whether it computes correctly on this machine."""

import functools
import importlib.util
from typing import Any

import numpy as np

from rcppml_py._core import _cpu


@functools.cache
def import_cuda() -> Any:
    """The extension module, or None if the package was built without it."""
    name = "rcppml_py._core._cuda"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


@functools.cache
def find_gpu_problem() -> str | None:
    """Why the GPU cannot be used, or None if a small fit on it matches the CPU's."""
    try:
        if (cuda := import_cuda()) is None:
            return "rcppml_py was built without CUDA"
        if not cuda.get_device_count():
            return "no CUDA device or driver was found"
        actual, expected = _run_probe_fit(cuda.create_backend(threads=1)), _run_probe_fit(_cpu.CpuBackend(1))
    except (ImportError, RuntimeError, MemoryError) as error:
        return str(error)
    is_equal = np.allclose(actual, expected, rtol=1e-6, atol=0)
    return None if is_equal else "a test fit on the device differs from the CPU's"


def _run_probe_fit(backend: _cpu.Backend) -> list[float]:
    rng = np.random.default_rng(0)
    values, w, ht = (rng.uniform(0.5, 2, shape) for shape in ((12, 9), (12, 2), (9, 2)))
    view = _cpu.Input(
        axis=_cpu.Axis.rows, major_count=12, minor_count=9, value=values, start=None, index=None, threads=1
    )
    layout_options = _cpu.select_layout(values.size, view.stats, _cpu.ObservedZeros.all, 1, None)
    options = _cpu.FitOptions()
    options.loop.max_iterations = 3
    data = backend.load(view, layout_options, False)
    return _cpu.fit_model(data, _cpu.Model(w, np.ones(2), ht), options).trace.losses
