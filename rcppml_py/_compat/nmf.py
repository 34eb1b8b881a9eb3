"""R's selection of the solver, the initial factors, the hold-outs and the rank."""

import math
from dataclasses import replace
from typing import Any

from rcppml_py._compat.data import RData, convert_to_r_storage
from rcppml_py._compat.fit import EPSILON, RFit
from rcppml_py._compat.validation import RValidationFit, create_r_holdout
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.holdout import Holdout, HoldoutKind
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._nmf.initialization import (
    SEED_MODULUS,
    InitialFactors,
    Seed,
    draw_initial_factors,
    is_list_of_matrices,
)
from rcppml_py._nmf.option_checks import check_rank
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.ranks import RankSearch, RankTable, build_rank_row
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.strategy import NMFStrategy
from rcppml_py._utils.random import create_r_stream
from rcppml_py._utils.warnings import warn


class _SeedList(tuple[Seed, ...]):
    """Initial matrices that were passed in a list. R ignores the matrix of a list of length 1."""


class RNMFStrategy(NMFStrategy):
    @staticmethod
    def parse_seeds(seed: Any) -> tuple[Seed, ...]:
        seeds = NMFStrategy.parse_seeds(seed)
        return _SeedList(seeds) if is_list_of_matrices(seed) else seeds

    @staticmethod
    def get_sparse_mask(mask: Mask) -> Mask:
        return mask

    def prepare(self, data: Dataset, mask: Mask) -> Dataset:
        data.require_finite()
        if self.options.loss == "poisson":  # R has no such name
            self.options = self.options.with_loss("gp", dispersion="none")
        if data.stats.missing_count:
            warn(f'with compat="R" the {data.stats.missing_count} NaN entries are fitted as zeros')
        options, self.mask = self.options, mask
        self.integer_seeds = [self.integer_seeds[0] + index for index in range(len(options.seeds))]
        if self.integer_seeds[0] == 0 and options.w_init is not None:
            self.integer_seeds[0] = int(1e8 * options.w_init.ravel(order="F")[:10].sum()) % SEED_MODULUS
        if options.solver == "auto":
            is_low_rank = 0 < max(options.ranks, default=0) < 32
            uses_cholesky = options.is_least_squares and is_low_rank and not any(options.get_pair("L1"))
            options = replace(options, solver="cholesky" if uses_cholesky else "cd")
        if len(options.seeds) > 1 or len(options.ranks) != 1:
            options = replace(options, on_iteration=None)
        if len(options.seeds) > 1 or len(options.ranks) > 1:
            options = replace(options, w_init=None)
        self.options = options
        return convert_to_r_storage(data)

    def fit(self, options: NMFOptions, initial: InitialFactors, holdout: Holdout | None) -> NMFResult:
        # The trials of the rank search, whose penalties are separate objects, ignore the mask.
        mask = self.mask if options.penalties is self.options.penalties else Mask()
        fit_class = RValidationFit if holdout else RFit
        return fit_class(RData(self.data, mask, options, holdout), options, initial).run()

    def warn_if_unconverged(self, model: NMFResult) -> NMFResult:
        return model

    def warn_if_degenerate(self, model: NMFResult) -> NMFResult:
        return model

    def warn_if_max_rank_is_best(self, table: RankTable, advice: str) -> RankTable:
        return table

    @staticmethod
    def build_holdout(seed: int, fraction: float, kind: HoldoutKind = "entries") -> Holdout:
        return create_r_holdout(seed, fraction)

    def initialize_factors(self, index: int, k: int, holdout: Holdout | None) -> InitialFactors:
        options = self.options
        if isinstance(options.seeds, _SeedList) and len(options.seeds) == 1 and options.w_init is None:
            return draw_initial_factors(self.integer_seeds[0], (*self.data.shape, k))
        return super().initialize_factors(index, k, None)

    def run_trial(self, replicate: int, k: int) -> dict[str, Any]:
        seed = self.get_cv_seeds()[replicate]
        initial_seed = (seed + k) % SEED_MODULUS
        if isinstance(self.options.seeds[0], str):
            initial = self.initialize_factors(0, k, None)
        else:
            initial = draw_initial_factors(initial_seed, (*self.data.shape, k))
        model = self.validate_and_fit(initial, self.create_holdout(seed or initial_seed))
        row = build_rank_row(replicate, k, model.misc)
        del row["loss_type"], row["rank_loss"]
        return row | {"best_iter": row["best_iter"] + 1}

    def fit_best_rank(self) -> NMFResult:
        search, options = self.search_rank(), self.options
        k, min_rank, row_count = search.k_optimal, options.cv_k_range[0], self.data.shape[0]
        initial = self.initialize_factors(0, k, None)
        if isinstance(options.seeds[0], int) and options.w_init is None and k != min_rank:
            uniforms = create_r_stream(options.seeds[0]).draw_uniforms(row_count * (min_rank + k))
            initial = replace(initial, w=uniforms[row_count * min_rank :].reshape(k, row_count).T)
        model = self.validate_and_fit(initial, None)
        return replace(model, misc=replace(model.misc, rank_search=search))

    def search_rank(self) -> RankSearch:
        """Doubles the rank until the test loss increases while the training loss changes by less than 1%."""
        k, max_rank = self.options.cv_k_range
        train, test = self.run_search_trial(k) if k <= max_rank else (0, 0)
        while k < max_rank:
            previous, k = (k, train, test), min(2 * k, max_rank)
            train, test = self.run_search_trial(k)
            if abs(train - previous[1]) / (previous[1] + EPSILON) < 0.01 and test > previous[2]:
                return RankSearch(self.run_golden_section_search(previous[0], k), previous[0], k, True)
        return RankSearch(k, -1, -1, False)

    def run_golden_section_search(self, low: int, high: int) -> int:
        while high - low > 1:
            width = (high - low) / 1.6180340
            first, second = math.floor(high - width + 0.5), math.floor(low + width + 0.5)
            if not low < first < second < high:
                break
            is_first_better = self.run_search_trial(first)[1] < self.run_search_trial(second)[1]
            low, high = (low, second) if is_first_better else (first, high)
        return low

    def run_search_trial(self, k: int) -> tuple[float, float]:
        """The last training and test losses of a fit that resets nearly all options, as R's trials do."""
        check_rank(k, self.data.shape)
        L1, L2 = self.options.penalties[0].L1, self.options.penalties[0].L2
        trial_options = replace(
            self.options,
            penalties=(FactorPenalties("w", L1, L2), FactorPenalties("h", L1, L2)),
            loss="mse",
            zi="none",
            huber_delta=0,
            solver="cd",
            cd_maxit=100,
            patience=5,
            norm="L1",
            projective=False,
            symmetric=False,
            track_train_loss=True,
        )
        initial = draw_initial_factors(12345, (*self.data.shape, k))
        model = self.validate_and_fit(initial, self.create_holdout(self.get_cv_seeds()[0]), trial_options)
        return model.train_loss, model.test_loss_history[-1]
