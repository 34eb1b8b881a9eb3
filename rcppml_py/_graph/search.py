"""Cross-validation over the parameters of a graph."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._graph.nodes import FactorNet
from rcppml_py._graph.single_layer import is_single_layer
from rcppml_py._graph.strategy import GraphStrategy
from rcppml_py._utils.random import create_r_stream
from rcppml_py._utils.warnings import warn

RESULT_COLUMNS = ("combo", "rep", "test_loss", "train_loss", "iterations", "converged")
SUMMARY_COLUMNS = ("mean_test_loss", "se_test_loss", "mean_train_loss", "n_valid")
_FIT_ERRORS = (ValueError, TypeError, ArithmeticError, NotImplementedError, MemoryError)


class Combination(dict[str, Any]):
    """One value of each parameter, read as ``p["k"]`` or ``p.k``."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"params has no {name!r}; its names are {list(self)}")
        return self[name]


def list_combinations(
    params: Mapping[str, Sequence[Any]], max_count: int | None, seed: int
) -> list[Combination]:
    """The grid with the first name varying fastest, or a random sample of `max_count` of its rows."""
    rows = [row[::-1] for row in itertools.product(*reversed(list(params.values())))]
    if max_count is not None and len(rows) > max_count:
        rows = [
            rows[index] for index in create_r_stream(seed).sample_without_replacement(len(rows), max_count)
        ]
    return [Combination(zip(params, row, strict=True)) for row in rows]


def run_search(
    strategy: GraphStrategy,
    build_net: Callable[[Combination], FactorNet],
    combinations: Sequence[Combination],
    replicate_count: int,
    seed: int,
    is_verbose: bool,
) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, Any]]:
    """A row for each fit, a row for each combination from the best on, and the best combination."""
    nets: dict[int, FactorNet] = {}
    errors: list[tuple[int, Exception]] = []
    for index, combination in enumerate(combinations):
        try:
            nets[index] = build_net(Combination(combination))
        except _FIT_ERRORS as error:
            errors.append((index, error))
    strategy.begin_search(list(nets.values()))
    has_joint_fits = not all(map(is_single_layer, nets.values()))
    rows = []
    for index, replicate in itertools.product(range(len(combinations)), range(replicate_count)):
        values: tuple[Any, ...] = math.nan, math.nan, 0, False
        if net := nets.get(index):
            cv_seed = strategy.get_search_seed(seed, index, replicate, replicate_count)
            try:
                result = strategy.fit(replace(net, config=replace(net.config, cv_seed=cv_seed)))
                losses = strategy.get_search_losses(result, has_joint_fits)
                values = *losses, result.total_iterations, result.converged
            except _FIT_ERRORS as error:
                errors.append((index, error))
        rows.append(combinations[index] | dict(zip(RESULT_COLUMNS, (index, replicate, *values), strict=True)))
        if is_verbose:
            print(f"{_describe(combinations[index])}, rep {replicate}: test loss {values[0]:.6g}", flush=True)
    results = pd.DataFrame(rows)
    if errors and results["test_loss"].isna().all():
        raise ValueError(
            f"every fit failed; the first, with {_describe(combinations[errors[0][0]])}: {errors[0][1]}"
        ) from errors[0][1]
    for message in dict.fromkeys(
        f"the fit with {_describe(combinations[index])} failed: {x}" for index, x in errors
    ):
        warn(message)
    groups = results.groupby("combo")
    statistics: tuple[Any, ...] = (
        groups["test_loss"].mean(),
        groups["test_loss"].sem(),
        groups["train_loss"].mean(),
        groups["test_loss"].count(),
    )
    summary = pd.DataFrame(combinations).assign(**dict(zip(SUMMARY_COLUMNS, statistics, strict=True)))
    order = np.argsort(summary["mean_test_loss"].to_numpy(), kind="stable")
    return results, summary.iloc[order].reset_index(drop=True), dict(combinations[order[0]])


def _describe(combination: Combination) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in combination.items())
