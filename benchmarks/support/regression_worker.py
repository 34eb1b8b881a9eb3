"""The subprocess of `suite.regressions`: reads case names from stdin, and writes JSON lines to stdout.

It uses only public functions, so that it runs with the package of another commit.
"""

import json
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from support.cases import DECOMPOSITIONS, FITS, get_matrix
from support.comparisons import get_loss_options
from support.standalone_cases import CALLS, prepare_inputs
from support.timing import measure_min_time

import rcppml_py as rml

EXCLUDED_MATRICES = ("many cells",)  # too slow for a routine check
ITERATION_COUNT = 5  # fixed, so that both installations do the same work
MIN_TOTAL_SECONDS = 0.03  # a faster call is repeated within a run

# A function of one argument, and a cached function that returns the argument.
Case = tuple[Callable[[Any], object], Callable[[], Any]]


def get_cases(directory: Path) -> dict[str, Case]:
    cases: dict[str, Case] = {}
    for name, settings in FITS.items():
        for loss, k in settings if name not in EXCLUDED_MATRICES else ():
            fit = partial(rml.nmf, k=k, seed=1, tol=0, maxit=ITERATION_COUNT, **get_loss_options(loss))
            cases[f"`nmf`, {name}, {loss}, k = {k}"] = fit, partial(get_matrix, name)
    for name, k, center in DECOMPOSITIONS:
        if name not in EXCLUDED_MATRICES:
            label = f"`{'pca' if center else 'svd'}`, {name}, k = {k}"
            cases[label] = partial(rml.svd, k=k, center=center), partial(get_matrix, name)
    calls = CALLS | {
        "`predict`, gp": lambda inputs: rml.predict(inputs.model, inputs.data),
        "`nnls`": lambda inputs: rml.nnls(w=inputs.model.w, A=inputs.data),
        "`log_likelihood`, gp": lambda inputs: rml.log_likelihood(inputs.model, inputs.data),
        "`nmf`, streamed .spz, gp": lambda inputs: rml.nmf(
            inputs.path, 7, loss="gp", seed=1, tol=0, maxit=ITERATION_COUNT, streaming=True
        ),
        '`nmf`, gp, `compat="R"`': lambda inputs: rml.nmf(
            inputs.data, 7, loss="gp", seed=1, tol=0, maxit=ITERATION_COUNT, compat="R"
        ),
        "`st_read`": lambda inputs: rml.st_read(inputs.path),
    }
    return cases | {name: (call, partial(prepare_inputs, directory)) for name, call in calls.items()}


def run_case(case: Case) -> dict[str, object]:
    function, get_input = case
    try:
        with redirect_stdout(sys.stderr):
            return {"seconds": measure_min_time(partial(function, get_input()), MIN_TOTAL_SECONDS)}
    except Exception as error:  # reported in the case's row, so that the other cases still run
        return {"error": repr(error)}


def main() -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as directory, rml.options(threads=int(sys.argv[1])):
        cases = get_cases(Path(directory))
        package = str(Path(rml.__file__).resolve().parent)
        description = {"package": package, "instruction_set": rml.instruction_set(), "cases": list(cases)}
        print(json.dumps(description), flush=True)
        for line in sys.stdin:
            print(json.dumps(run_case(cases[line.rstrip("\n")])), flush=True)


if __name__ == "__main__":
    main()
