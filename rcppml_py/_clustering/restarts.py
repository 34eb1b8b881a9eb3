"""Fits that differ only in their seed and reuse one loaded copy of the data."""

from dataclasses import replace

from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.progress import Progress
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.strategy import NMFStrategy, fit_nmf


def run_restarts(
    data: Dataset, mask: Mask, options: NMFOptions, strategy: type[NMFStrategy], seeds: range, verbose: bool
) -> list[NMFResult]:
    """One fit for each seed, without the alternative start, so that the fits are independent."""
    models: list[NMFResult] = []
    with Progress(len(seeds), False, None, f"fits at k={options.ranks[0]}") as progress:
        for seed in seeds:
            seeded = replace(options, seeds=strategy.parse_seeds(seed), tries_alternative_start=False)
            models.append(fit_nmf(data, mask, seeded, strategy))
            progress.report(len(models), models[-1].loss)
            if verbose:
                print(f"fit {len(models)} of {len(seeds)}  loss {models[-1].loss:.10g}", flush=True)
    return models
