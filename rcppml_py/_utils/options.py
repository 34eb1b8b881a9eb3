"""Options that apply to every call: the mode, the thread count, verbosity and the GPU."""

import functools
import math
import os
from typing import Any, Literal, Self, cast

from rcppml_py._utils.cgroup import read_cpu_quota
from rcppml_py._utils.option_store import OPTION_NAMES, OptionChange, get_option
from rcppml_py._utils.validation import check_choice, check_flag, check_integer

Compat = Literal["default", "R"]


class _OptionsMeta(type):
    """Exposes the current values as class attributes, such as ``options.compat``."""

    def __getattr__(cls, name: str) -> Any:
        if name not in OPTION_NAMES:
            raise AttributeError(f"options has no attribute {name!r}")
        return get_option(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in OPTION_NAMES:
            cls(**{name: value})
        else:
            super().__setattr__(name, value)


class options(metaclass=_OptionsMeta):
    """Set the global options permanently or, in a ``with`` statement, until the block ends.

    A permanent setting applies to all Python threads. A ``with`` block, and any setting made inside it,
    applies only to the thread or asyncio task that runs it. ``options()`` shows the current values.

    Args:
        compat: "R" reproduces RcppML 1.0.0's results, including its errors; "default" corrects them.
        threads: The maximum number of threads of a call. 0 means every CPU that the affinity mask, the cgroup
            quota and ``OMP_NUM_THREADS`` allow. Results never depend on it.
        verbose: Whether calls print their progress.
        gpu: True or False means ``resource="gpu"`` or ``"cpu"`` where neither a call nor the
            environment variable ``RCPPML_RESOURCE`` sets one. "auto" uses the CPU.
    """

    compat: Compat
    threads: int
    verbose: bool
    gpu: bool | Literal["auto"]

    def __init__(
        self,
        *,
        compat: Compat | None = None,
        threads: int | None = None,
        verbose: bool | None = None,
        gpu: bool | Literal["auto"] | None = None,
    ) -> None:
        values: dict[str, Any] = {}
        if compat is not None:
            values["compat"] = resolve_compat(compat)
        if threads is not None:
            values["threads"] = check_integer("threads", threads, 0)
        if verbose is not None:
            values["verbose"] = is_verbose(verbose)
        if gpu is not None:
            values["gpu"] = gpu if gpu == "auto" else check_flag('gpu, unless "auto",', gpu)
        self._change = OptionChange(values)

    def __enter__(self) -> Self:
        self._change.enter_block()
        return self

    def __exit__(self, *error: object) -> None:
        self._change.exit_block()

    def __getattr__(self, name: str) -> Any:
        return getattr(options, name)

    def __repr__(self) -> str:
        values = (f"{name}={get_option(name)!r}" for name in OPTION_NAMES)
        return f"options({', '.join(values)})"


def resolve_compat(compat: Compat | None) -> Compat:
    if compat is None:
        return cast(Compat, get_option("compat"))
    check_choice("compat", compat, ("default", "R"))
    return compat


def is_verbose(verbose: bool | None) -> bool:
    return bool(get_option("verbose")) if verbose is None else check_flag("verbose", verbose)


def resolve_thread_count(threads: int | None) -> int:
    """The thread count for a call's ``threads`` argument, where None and 0 select the global option."""
    cpu_count = _count_cpus(frozenset(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None)
    requested = (0 if threads is None else check_integer("threads", threads, 0)) or get_option("threads")
    if not requested:
        outermost = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
        requested = int(outermost) if outermost.isdecimal() else 0
    return min(requested or cpu_count, cpu_count)


@functools.cache
def _count_cpus(affinity: frozenset[int] | None) -> int:
    """Cached for each `affinity`, since it reads the cgroup files."""
    from joblib import cpu_count

    # joblib reads only the root cgroup's quota.
    return math.ceil(min(cpu_count(), read_cpu_quota()))
