"""Times public calls in two installations: ``python -m suite.regressions --baseline PATH``.

Each installation runs in a separate process, and the two alternate on every case. The reported time is the
minimum over the runs. A ratio above 1 means that the candidate is slower. The exit status is 1 if a case
fails in the candidate, or if its ratio exceeds --max-ratio.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean
from typing import Any

BENCHMARK_DIRECTORY = Path(__file__).resolve().parents[1]
MIN_DIFFERENCE_SECONDS = 0.001  # smaller differences are timing noise, whatever their ratio

Worker = subprocess.Popen[str]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--baseline", type=parse_installation, required=True, help="directory with a built rcppml_py")
    add("--candidate", type=parse_installation, help="the same; default: the importable rcppml_py")
    add("--pattern", type=re.compile, default="", help="regular expression for the case names")
    add("--repeats", type=int, default=3, help="timed runs per case and installation; default: %(default)s")
    add("--threads", type=int, default=2, help="default: %(default)s")
    add("--max-ratio", type=float, default=1.2, help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or arguments.threads < 1:
        parser.error("--repeats and --threads must be at least 1")
    return arguments


def parse_installation(path: str) -> Path:
    if not Path(path, "rcppml_py", "__init__.py").is_file():
        raise argparse.ArgumentTypeError(f"{path} does not contain the package rcppml_py")
    return Path(path).resolve()


@contextmanager
def start_worker(installation: Path | None, thread_count: int) -> Iterator[Worker]:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": str(thread_count)}
    if installation:
        environment["PYTHONPATH"] = str(installation)
    with subprocess.Popen(
        [sys.executable, "-m", "support.regression_worker", str(thread_count)],
        cwd=BENCHMARK_DIRECTORY,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as worker:
        yield worker


def read_response(worker: Worker) -> dict[str, Any]:
    if not (line := worker.stdout.readline()):
        raise SystemExit(f"a worker exited with status {worker.wait()}")
    return json.loads(line)


def time_case(name: str, workers: dict[str, Worker], repeat_count: int) -> dict[str, float]:
    """The minimum seconds for each role. Raises RuntimeError(role, message) if the case fails."""
    min_seconds = dict.fromkeys(workers, float("inf"))
    for repeat in range(repeat_count):
        # Reversing the order prevents either role from always running on the other's cache state.
        for role in sorted(workers, reverse=bool(repeat % 2)):
            print(name, file=workers[role].stdin, flush=True)
            response = read_response(workers[role])
            if "error" in response:
                raise RuntimeError(role, response["error"])
            min_seconds[role] = min(min_seconds[role], response["seconds"])
    return min_seconds


def report_cases(names: list[str], workers: dict[str, Worker], repeat_count: int, max_ratio: float) -> int:
    """Prints the table, and returns the number of regressions."""
    ratios, regression_count = [], 0
    print("\n| Case | Baseline ms | Candidate ms | Ratio |\n|---|---|---|---|")
    for name in names:
        try:
            seconds = time_case(name, workers, repeat_count)
        except RuntimeError as error:
            role, message = error.args
            regression_count += role == "candidate"  # the baseline may predate the function
            print(f"| {name} | | | {role} failed: {message} |", flush=True)
            continue
        baseline, candidate = seconds["baseline"], seconds["candidate"]
        ratios.append(candidate / baseline)
        is_regression = ratios[-1] > max_ratio and candidate - baseline > MIN_DIFFERENCE_SECONDS
        regression_count += is_regression
        ratio = f"{ratios[-1]:.2f}{', regression' if is_regression else ''}"
        print(f"| {name} | {1000 * baseline:.2f} | {1000 * candidate:.2f} | {ratio} |", flush=True)
    if not ratios:
        raise SystemExit("no case that matches --pattern ran in both installations")
    print(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.2f}. Regressions: {regression_count}.")
    return regression_count


def main() -> int:
    arguments = parse_arguments()
    with (
        start_worker(arguments.baseline, arguments.threads) as baseline,
        start_worker(arguments.candidate, arguments.threads) as candidate,
    ):
        workers = {"baseline": baseline, "candidate": candidate}
        for role, worker in workers.items():
            description, installation = read_response(worker), getattr(arguments, role)
            package = Path(description["package"])
            if installation and package != (installation / "rcppml_py").resolve():
                raise SystemExit(f"the {role} imported {package}, which is not in {installation}")
            print(f"{role}: {package} (kernels: {description['instruction_set']})")
        names = list(filter(arguments.pattern.search, description["cases"]))
        return int(report_cases(names, workers, arguments.repeats, arguments.max_ratio) > 0)


if __name__ == "__main__":
    sys.exit(main())
