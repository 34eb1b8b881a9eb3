"""The fits of one `nmf` call: several starts, several ranks, or a search for the rank."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._data.storage.base import Panel
from rcppml_py._fitting.early_stopping import has_stalled
from rcppml_py._fitting.holdout import Holdout, HoldoutKind
from rcppml_py._nmf import core_options
from rcppml_py._nmf.data_cache import DataCache
from rcppml_py._nmf.fit import Fit
from rcppml_py._nmf.initialization import (
    InitialFactors,
    Seed,
    build_initial_factors,
    derive_integer_seed,
    parse_seeds,
)
from rcppml_py._nmf.option_checks import check_rank, require_effective_options
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.quasi_likelihood import estimate_count_scale
from rcppml_py._nmf.ranks import RankSearch, RankTable, build_rank_row
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.random import get_splitmix_state
from rcppml_py._utils.warnings import ConvergenceWarning, warn

_MAX_STALLED_RANKS = 3
_PILOT_RANK = 5
_MAX_NEGATIVE_FRACTION = 1 / 3  # fewer negative values may be noise around a non-negative mean
# One hold-out of a small matrix is too noisy to select a rank, so it is repeated up to this many non-zeros.
_TARGET_TEST_COUNT, _MAX_REPLICATES = 5000, 8


class NMFStrategy:
    """The default mode. R's differs in the methods that `_compat.nmf` overrides."""

    def __init__(self, data: Dataset, mask: Mask, options: NMFOptions) -> None:
        self.options = options
        if options.symmetric and data.shape[0] != data.shape[1]:
            raise ValueError(f"symmetric needs square data, not data of shape {data.shape}")
        for k in options.ranks or options.cv_k_range[:1]:
            check_rank(k, data.shape, "k" if options.ranks else "cv_k_range[0]")
        fixes_rank = options.w_init is not None or options.h_init is not None
        self.has_user_factors = fixes_rank or isinstance(options.seeds[0], np.ndarray)
        self.integer_seeds = [derive_integer_seed(seed) for seed in options.seeds]
        self._count_scales: dict[Holdout | None, float] = {}
        self._cache: DataCache | None = None
        self.data = self.prepare(data, mask)

    def run(self) -> NMFResult | RankTable:
        options = self.options
        if not options.ranks:
            return self.warn_if_degenerate(self.warn_if_unconverged(self.fit_best_rank()))
        if len(options.ranks) > 1:
            return self.warn_if_max_rank_is_best(self.compare_ranks(options.ranks), "add higher ranks to k")
        k, seed = options.ranks[0], self.get_cv_seeds()[0] or self.integer_seeds[0]
        holdout = self.create_holdout(seed) if options.test_fraction else None
        return self.warn_if_degenerate(self.warn_if_unconverged(self.fit_best_start(k, holdout)))

    @staticmethod
    def parse_seeds(seed: Any) -> tuple[Seed, ...]:
        return parse_seeds(seed)

    @staticmethod
    def get_sparse_mask(mask: Mask) -> Mask:
        """The mask for ``sparse=True``."""
        return replace(mask, zeros=True)

    def prepare(self, data: Dataset, mask: Mask) -> Dataset:
        data, options = apply_fit_mask(data, mask), self.options
        core_options.check_combination(data, options)
        require_effective_options(options)
        if len(options.ranks) != 1 and self.has_user_factors:
            raise ValueError("an initial matrix fixes the rank, so k must be a single rank")
        core_options.warn_if_counts_unsupported(data, options, core_options.needs_count_scale(data, options))
        # Without a seed, one is derived from w_init or cv_seed, so that the fit is reproducible.
        if options.seeds[0] is None and options.w_init is not None:
            self.integer_seeds = [derive_integer_seed(options.w_init)]
        elif options.seeds[0] is None and options.cv_seeds:
            self.integer_seeds = [options.cv_seeds[0]]
        return data

    def fit(self, options: NMFOptions, initial: InitialFactors, holdout: Holdout | None) -> NMFResult:
        return self.create_fit(options, initial, holdout).run()

    def create_fit(self, options: NMFOptions, initial: InitialFactors, holdout: Holdout | None) -> Fit:
        if self._cache is None or self._cache.holdout != holdout:
            self._cache = DataCache(self.data, holdout)
        return Fit(self._cache, options, initial, self.get_count_scale(holdout))

    def get_count_scale(self, holdout: Holdout | None) -> float | None:
        """The same for all ranks and starts, so that their losses can be compared."""
        if not core_options.needs_count_scale(self.data, self.options):
            return None
        if holdout not in self._count_scales:
            ranks = self.options.ranks
            rank = ranks[0] if len(ranks) == 1 else max(min(_PILOT_RANK, min(self.data.shape) // 4), 1)
            self._count_scales[holdout] = estimate_count_scale(self.data, rank, holdout)
        return self._count_scales[holdout]

    def warn_if_unconverged(self, model: NMFResult) -> NMFResult:
        options = self.options
        if options.tol > 0 and options.patience > 0 and not (model.misc.converged or options.is_internal):
            warn(
                f"the fit reached maxit={options.maxit} before converging to tol={options.tol:g}; "
                "increase maxit, or pass tol=0 for a fixed number of iterations",
                ConvergenceWarning,
            )
        return model

    def warn_if_degenerate(self, model: NMFResult) -> NMFResult:
        """Reports the cases that `Fit` does not, which are neither all-zero nor caused by a penalty."""
        options, stats, is_nonzero = self.options, self.data.stats, model.w.any(axis=0)
        if options.is_internal or options.is_loss_candidate or not is_nonzero.any():
            return model
        if all(options.get_pair("nonneg")) and stats.negatives > _MAX_NEGATIVE_FRACTION * self.data.count:
            warn(
                f"{stats.negatives} of {self.data.count} values are negative, which non-negative factors "
                "cannot fit; pass data that is not centred, or nonneg=False"
            )
        elif not is_nonzero.all() and not any(options.get_pair("L1") + options.get_pair("L21")):
            warn(f"{np.count_nonzero(~is_nonzero)} of the k={len(is_nonzero)} factors are 0; reduce k")
        return model

    def warn_if_max_rank_is_best(self, table: RankTable, advice: str) -> RankTable:
        if table["k"].min() < table.best_k == table["k"].max():
            warn(f"the highest rank tried, {table.best_k}, has the minimum test loss; {advice}")
        return table

    @staticmethod
    def build_holdout(seed: int, fraction: float, kind: HoldoutKind = "groups") -> Holdout:
        return Holdout.from_fraction(seed, fraction, kind)

    def create_holdout(self, seed: int) -> Holdout:
        return self.build_holdout(seed, self.options.test_fraction)

    def get_cv_seeds(self) -> tuple[int, ...]:
        return self.options.cv_seeds or (self.integer_seeds[0],)

    def initialize_factors(self, index: int, k: int, holdout: Holdout | None) -> InitialFactors:
        options, dim = self.options, (*self.data.shape, k)
        seed, integer_seed = options.seeds[index], self.integer_seeds[index]
        return build_initial_factors(
            seed, integer_seed, options.w_init, options.h_init, dim, lambda: self.build_svd_input(holdout)
        )

    def build_svd_input(self, holdout: Holdout | None) -> Dataset:
        """The data with missing and held-out entries set to 0."""

        def transform(panel: Panel) -> Any:
            entries = sparse.coo_array(panel.matrix)
            is_training = entries.data == entries.data
            if holdout:
                is_training &= ~holdout.contains(entries.row, entries.col + panel.offset[1])
            values = np.where(is_training, entries.data, 0)
            return sparse.csc_array((values, (entries.row, entries.col)), panel.shape)

        self.data.require_finite()
        data = replace(self.data, zeros=_core.ObservedZeros.all)
        return data.map_panels(transform) if holdout or data.stats.missing_count else data

    def validate_and_fit(
        self, initial: InitialFactors, holdout: Holdout | None, options: NMFOptions | None = None
    ) -> NMFResult:
        options = options or self.options
        for penalties, row_count in zip(options.penalties, self.data.shape, strict=True):
            penalties.check_shape(row_count, initial.w.shape[1])
        model = self.fit(options, initial, holdout)
        if holdout is None:
            return model
        seed, fraction = get_splitmix_state(holdout.seed), options.test_fraction
        misc = replace(model.misc, test_fraction=fraction, cv_seed=seed, holdout_kind=holdout.kind)
        return replace(model, misc=misc)

    def fit_rank(self, k: int, holdout: Holdout | None, seed_index: int = 0) -> NMFResult:
        return self.validate_and_fit(self.initialize_factors(seed_index, k, holdout), holdout)

    def fit_best_start(self, k: int, holdout: Holdout | None) -> NMFResult:
        best, losses = None, []
        for index in range(len(self.options.seeds)):
            model = self.fit_rank(k, holdout, index)
            losses.append(model.loss)
            best = model if best is None or model.loss < best.loss else best
        assert best is not None
        if len(losses) == 1:
            return best
        inits = np.arange(len(losses))
        table = pd.DataFrame({"init": inits, "loss": losses, "selected": inits == np.argmin(losses)})
        return replace(best, misc=replace(best.misc, all_inits=table))

    def run_trial(self, replicate: int, k: int) -> dict[str, Any]:
        holdout = self.create_holdout(self.get_cv_seeds()[replicate])
        options = self.options
        if not (options.verbose or options.on_iteration):
            options = replace(options, track_train_loss=False)  # the table needs only the best iteration's
        model = self.validate_and_fit(self.initialize_factors(0, k, holdout), holdout, options)
        return build_rank_row(replicate, k, self.warn_if_unconverged(model).misc)

    def compare_ranks(self, ranks: tuple[int, ...]) -> RankTable:
        replicates = range(len(self.get_cv_seeds()))
        return RankTable([self.run_trial(replicate, k) for replicate in replicates for k in ranks])

    def fit_best_rank(self) -> NMFResult:
        min_rank, max_rank = self.options.cv_k_range
        max_rank = max(min_rank, min(max_rank, *self.data.shape))
        if not self.options.cv_seeds:
            test_count = self.options.test_fraction * self.data.stats.nonzeros
            replicate_count = min(math.ceil(_TARGET_TEST_COUNT / max(test_count, 1)), _MAX_REPLICATES)
            seeds = tuple(self.integer_seeds[0] + replicate for replicate in range(replicate_count))
            self.options = replace(self.options, cv_seeds=seeds)
        table = RankTable()
        for k in range(min_rank, max_rank + 1):
            table = RankTable(pd.concat([table, self.compare_ranks((k,))], ignore_index=True))
            if has_stalled(table.by_rank["loss"].tolist(), _MAX_STALLED_RANKS):
                break
        best = self.warn_if_max_rank_is_best(table, "widen cv_k_range").best_k
        has_minimum = best < table["k"].max()
        bracket = (max(best - 1, min_rank), best + 1) if has_minimum else (-1, -1)
        model = self.fit_rank(best, None)
        search = RankSearch(best, *bracket, bool(has_minimum), table)
        return replace(model, misc=replace(model.misc, rank_search=search))


def apply_fit_mask(data: Dataset, mask: Mask) -> Dataset:
    """Applies the mask, and warns about NaN that it neither covers nor declares."""
    data = data.apply_mask(mask)
    if data.count == 0:
        raise ValueError("every entry of the data is masked or NaN, so there is nothing to fit")
    if unexpected_count := mask.count_unexpected_nan(data.stats.missing_count):
        warn(f'{unexpected_count} NaN entries are excluded from the fit; pass mask="NA" if they are expected')
    return data


def fit_nmf(
    data: Dataset, mask: Mask, options: NMFOptions, strategy: type[NMFStrategy] = NMFStrategy
) -> NMFResult:
    """One model. `options` must not list several ranks."""
    result = strategy(data, mask, options).run()
    assert isinstance(result, NMFResult)
    return result
