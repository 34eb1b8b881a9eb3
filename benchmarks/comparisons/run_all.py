"""Times every public function, beside other libraries: ``python -m comparisons.run_all [pattern]``.

Each row shows the baseline with the smallest speedup. `pattern` is a regular expression for the case names.
"""

import re
import sys
import tempfile
import warnings
from fnmatch import fnmatchcase
from pathlib import Path

from support.cases import Case, get_comparison_cases
from support.comparisons import Comparison
from support.standalone_cases import get_standalone_cases
from support.timing import measure_min_time

import rcppml_py as rml
from rcppml_py import _core

*SLOWER, FASTEST = _core.instruction_sets()[1:] or _core.instruction_sets()
UNTIMED = "options", "instruction_set", "tl"


def measure_candidate(comparison: Comparison, threads: int, instruction_set: str) -> float:
    _core.use_instruction_set(instruction_set)
    with rml.options(threads=threads):
        return measure_min_time(comparison.candidate)


def main(pattern: str) -> None:
    warnings.simplefilter("ignore")
    print(f"Kernels: {FASTEST}")
    with tempfile.TemporaryDirectory() as directory:
        comparison_cases, standalone_cases = (
            get_comparison_cases(Path(directory)),
            get_standalone_cases(Path(directory)),
        )
        if missing := list_untimed_functions([*comparison_cases, *standalone_cases]):
            raise SystemExit(f"no case times {', '.join(missing)}")
        for cases, baseline_titles in (
            (comparison_cases, ["Baseline", "Baseline ms", "Ratio"]),
            (standalone_cases, []),
        ):
            titles = ["Case", "ms", "One thread", *SLOWER, *baseline_titles]
            print(f"\n| {' | '.join(titles)} |\n" + "|---" * len(titles) + "|")
            for name, case in cases.items():
                if re.search(pattern, name):
                    print("|", " | ".join([name, *measure_case(case)]), "|", flush=True)


def list_untimed_functions(names: list[str]) -> list[str]:
    public = [name for name in rml.__all__ if name[0].islower() and name not in UNTIMED]
    public += [
        f"{subpackage}.{name}"
        for subpackage in ("tl", "sklearn")
        for name in getattr(rml, subpackage).__all__
    ]
    patterns = re.findall("`(.+?)`", " ".join(names))
    return [name for name in public if not any(fnmatchcase(name, pattern) for pattern in patterns)]


def measure_case(case: Case) -> list[str]:
    _core.use_instruction_set(FASTEST)
    results = [(measure_candidate(comparison, 2, FASTEST), comparison) for comparison in case()]
    candidate, comparison = min(results, key=lambda result: result[1].baseline_seconds / result[0])
    times = [
        candidate,
        measure_candidate(comparison, 1, FASTEST),
        *(measure_candidate(comparison, 2, instruction_set) for instruction_set in SLOWER),
    ]
    ratio = comparison.baseline_seconds / candidate
    status = [
        comparison.baseline,
        format_milliseconds(comparison.baseline_seconds),
        f"{ratio:.2f}x, slower" if ratio < 1 else f"{ratio:.1f}x",
    ]
    return [*map(format_milliseconds, times), *(status if comparison.baseline else [])]


def format_milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.1 else f"{1000 * seconds:.3g}"


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "")
