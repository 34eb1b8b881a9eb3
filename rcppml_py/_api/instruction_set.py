"""The instruction set that was selected at import."""

from rcppml_py import _core


def instruction_set() -> str:
    """The build of the kernels in use: "avx512", "avx2" or "baseline". ``RCPPML_SIMD`` forces one."""
    return _core.instruction_set()
