"""Finding a GPU, and reading a matrix into its memory."""

import numpy as np
import pandas as pd

from rcppml_py._api.streampress.read import st_read
from rcppml_py._core import COLUMNS
from rcppml_py._core.cuda import find_gpu_problem, import_cuda
from rcppml_py._data.storage.device import DeviceStorage, GpuMatrix
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.validation import check_flag, check_integer


def gpu_available(force_recheck: bool = False) -> bool:
    """Whether a small fit runs on a GPU and matches the CPU's. It never raises.

    Args:
        force_recheck: Test again, instead of returning the cached answer.
    """
    if check_flag("force_recheck", force_recheck):
        find_gpu_problem.cache_clear()
    return find_gpu_problem() is None


def gpu_info() -> pd.DataFrame | None:
    """Each GPU's `device` index, `name`, `total_mb` and `free_mb`; None unless `gpu_available()`."""
    if not gpu_available():
        return None
    rows = [
        (device, info["name"], info["total_bytes"] / 2**20, info["free_bytes"] / 2**20)
        for device, info in enumerate(import_cuda().get_device_info())
    ]
    return pd.DataFrame(rows, columns=["device", "name", "total_mb", "free_mb"])


def st_read_gpu(path: PathLike, device: int = 0) -> GpuMatrix:
    """Read a sparse .spz file into a GPU's memory, so that several fits need one upload.

    Args:
        path: The file.
        device: The index of the GPU, as in `gpu_info`.
    """
    if problem := find_gpu_problem():
        raise RuntimeError(f"st_read_gpu needs a GPU, but {problem}; use st_read")
    cuda = import_cuda()
    if check_integer("device", device, 0) >= (device_count := cuda.get_device_count()):
        raise ValueError(f"device={device} is out of range: the number of GPUs is {device_count}")
    matrix = st_read(path)
    values, indices = (cuda.DeviceBuffer(array, device) for array in (matrix.data, matrix.indices))
    storage = DeviceStorage(matrix.shape, COLUMNS, values, indices, matrix.indptr.astype(np.int64))
    return GpuMatrix(*matrix.shape, matrix.nnz, device, matrix.rownames, matrix.colnames, storage)


def st_free_gpu(x: GpuMatrix) -> None:
    """Free the memory of a matrix from `st_read_gpu` now, and not when it is garbage-collected."""
    if not isinstance(x, GpuMatrix):
        raise TypeError(f"x must come from st_read_gpu(), not be a {type(x).__name__}")
    x._storage = None
