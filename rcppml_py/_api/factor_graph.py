"""`fit` and `cross_validate_graph`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from rcppml_py._api.graph_nodes import factor_net, resolve_config
from rcppml_py._api.models.graph import GraphModel
from rcppml_py._api.modes import get_mode
from rcppml_py._api.nmf import create_graph_strategy
from rcppml_py._graph.iteration_log import Logger
from rcppml_py._graph.nodes import FactorConfig, FactorNet, InputNode, Node
from rcppml_py._graph.result import GraphSearch
from rcppml_py._graph.search import RESULT_COLUMNS, SUMMARY_COLUMNS, list_combinations, run_search
from rcppml_py._utils.options import Compat
from rcppml_py._utils.random import parse_seed
from rcppml_py._utils.validation import check_choice, check_flag, check_integer

_DEFAULT_TEST_FRACTION = 0.1


def fit(object: FactorNet, logger: Logger | None = None, *, compat: Compat | None = None) -> GraphModel:
    """Fit all the layers of a factor graph jointly. One layer on one input is `nmf` or `svd`.

    Args:
        object: The result of `factor_net`.
        logger: The result of `training_logger`, which records the iterations.
        compat: See `options`.
    """
    if not isinstance(object, FactorNet):
        raise TypeError(f"fit() takes the result of factor_net(inputs, output), not {type(object).__name__}")
    if logger is not None and not all(hasattr(logger, name) for name in ("begin", "is_due", "record")):
        raise TypeError(f"logger must be the result of training_logger(), not {type(logger).__name__}")
    return GraphModel.from_result(create_graph_strategy(get_mode(compat)).fit(object, logger))


def cross_validate_graph(
    inputs: InputNode | Sequence[InputNode],
    layer_fn: Callable[[Any], Node],
    params: Mapping[str, Any],
    config: FactorConfig | None = None,
    reps: int = 3,
    strategy: Literal["grid", "random"] = "grid",
    n_random: int = 20,
    seed: int = 42,
    verbose: bool = True,
    *,
    compat: Compat | None = None,
) -> GraphSearch:
    """Compare graphs by their loss on held-out entries.

    All combinations are scored on the same hold-outs, under the same noise variances. A fit that fails gives
    a warning and a row of NaN.

    Args:
        inputs: As for `factor_net`.
        layer_fn: A function from one combination, read as ``p["k"]`` or ``p.k``, to the output node.
        params: The values of each parameter.
        config: The result of `factor_config`. A `test_fraction` of 0 means 0.1.
        reps: The number of hold-outs.
        strategy: "grid" tries every combination, and "random" at most `n_random` of them.
        seed: The seed of the hold-outs and of the random combinations.
        verbose: Whether to print each fit's test loss.
        compat: See `options`.
    """
    if not callable(layer_fn):
        raise TypeError(
            f"layer_fn must be a function from parameters to a node, not {type(layer_fn).__name__}"
        )
    if not isinstance(params, Mapping):
        raise TypeError(f"params must be a dict of lists of values, not {type(params).__name__}")
    values = {
        name: list(x) if isinstance(x, Iterable) and not isinstance(x, str) else [x]
        for name, x in params.items()
    }
    if not values or not all(values.values()):
        raise ValueError("params must have at least one parameter, and each at least one value")
    for name in values.keys() & {*RESULT_COLUMNS, *SUMMARY_COLUMNS}:
        raise ValueError(f"a parameter cannot be named {name!r}, which is a column of the result")
    config = resolve_config(config)
    config = replace(config, test_fraction=config.test_fraction or _DEFAULT_TEST_FRACTION)
    is_random = check_choice("strategy", strategy, ("grid", "random")) == "random"
    seed, reps = parse_seed("seed", seed), check_integer("reps", reps, 1)
    results, summary, best = run_search(
        create_graph_strategy(get_mode(compat)),
        lambda combination: factor_net(inputs, layer_fn(combination), config),
        list_combinations(values, check_integer("n_random", n_random, 1) if is_random else None, seed),
        reps,
        seed,
        check_flag("verbose", verbose),
    )
    return GraphSearch(results, summary, best, config, values, strategy, reps)
