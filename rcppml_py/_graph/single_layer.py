"""A graph of one layer on one input, which is a call of `nmf` or `svd`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rcppml_py import _core
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._fitting.holdout import Holdout
from rcppml_py._fitting.losses import ScaledLoss
from rcppml_py._graph.arguments import get_config_arguments, resolve_arguments
from rcppml_py._graph.inputs import open_input
from rcppml_py._graph.iteration_log import IterationLog
from rcppml_py._graph.nodes import FactorNet
from rcppml_py._graph.result import GraphResult, LayerResult
from rcppml_py._graph.structure import Structure
from rcppml_py._nmf.initialization import InitialFactors
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.strategy import NMFStrategy
from rcppml_py._svd.result import SVDResult
from rcppml_py._utils.options import resolve_thread_count

_SVD_NAMES = {"graph_W": "graph_U", "graph_H": "graph_V"}


@dataclass(frozen=True)
class Solvers:
    """The public functions in the default mode, which are in a layer above this package."""

    nmf: Callable[..., Any]
    prepare_nmf: Callable[..., tuple[Dataset, Mask, NMFOptions]]
    wrap_nmf: Callable[..., NMFResult]
    svd: Callable[..., SVDResult]


def is_single_layer(net: FactorNet) -> bool:
    """Whether the output is a layer directly on an input that has none of a graph's own arguments."""
    node = next(iter(net.inputs.values()))
    is_unweighted = node.weight == 1 and node.noise_variance is None
    return net.output in net.layers.values() and net.output.sources[0] is node and is_unweighted


def fit_single_layer(net: FactorNet, solvers: Solvers, log: IterationLog) -> GraphResult:
    ((input_name, node),), ((name, layer),) = net.inputs.items(), net.layers.items()
    arguments = resolve_arguments(get_config_arguments(net), layer, node)
    if "target_W" in arguments:
        raise ValueError("only H can have a target")
    if arguments.pop("mask_zeros", False):
        arguments["mask"] = "zeros" if arguments.get("mask") is None else [arguments["mask"], "zeros"]
    fields: dict[str, Any]
    model: Any
    if layer.kind == "svd":
        if (loss := arguments.pop("loss", "mse")) != "mse":
            raise ValueError(f'an svd_layer needs loss="mse", not {loss!r}')
        model = solvers.svd(
            node.data, layer.rank, **{_SVD_NAMES.get(key, key): x for key, x in arguments.items()}
        )
        threads = resolve_thread_count(arguments.get("threads"))
        result = _convert_svd(model, open_input(node.data, arguments, threads, "cpu"))
        fields = {} if model.misc.test_loss is None else {"train_loss": math.nan}  # `svd` does not compute it
    else:
        if log.logger is None:
            model = solvers.nmf(node.data, layer.rank, **arguments)
        else:
            strategy = _LoggedStrategy(*solvers.prepare_nmf(node.data, layer.rank, **arguments))
            if arguments.get("loss") == "auto" or len(strategy.options.seeds) > 1:
                raise ValueError('a logger records one fit, but loss="auto" or several seeds run several')
            log.set_sample_labels(strategy.data.labels[1])
            strategy.report = lambda current: log.report(current.loss, lambda: {name: current})
            model = solvers.wrap_nmf(strategy.run())
        result = convert_nmf(model, input_name)
        histories = "loss_history", "objective_history", "train_loss", "test_loss", "test_loss_history"
        fields = {key: model.misc[key] for key in histories}
    graph = GraphResult(
        {name: result},
        net.config,
        Structure.from_net(net),
        result.iterations,
        result.loss,
        result.converged,
        {input_name: model.rownames},
        model.colnames,
        model=model,
        has_default_index={input_name: model.has_default_index},
        **fields,
    )
    log.set_sample_labels(graph._sample_labels)
    log.finish(result.loss, lambda: {name: result})
    return graph


def convert_nmf(model: NMFResult, input_name: str) -> LayerResult:
    misc = model.misc
    test_loss = misc.test_loss or 0
    by_input = {key: {input_name: misc[key]} for key in ("theta", "pi_row") if key in misc}
    return LayerResult(
        model.w, model.d, model.h, model.loss, model.iter, test_loss, test_loss, model.converged, **by_input
    )


def _compute_squared_error(model: SVDResult, data: Dataset) -> float:
    """In the scaled units. A mask or a penalty makes it differ from the unexplained sum of squares."""
    misc, loss = model.misc, ScaledLoss.from_deviance("mse", 0, data)
    sds = np.ones(len(model.u)) if misc.row_sds is None else np.asarray(misc.row_sds)
    w, ht = model.u * model.d * sds[:, None], model.v
    if misc.row_means is not None:
        w, ht = np.column_stack([w, misc.row_means]), np.column_stack([ht, np.ones(len(ht))])
    mean = _core.Model(w, np.full(w.shape[1], 1 / loss.data_scale), ht)
    errors = loss.build_objective(data).compute_sums(_core.Op.pearson, _core.ROWS, mean)[:, 0]
    return max(float(np.sum(errors / sds**2)) * loss.loss_scale, 0)


def _convert_svd(model: SVDResult, data: Dataset) -> LayerResult:
    misc = model.misc
    test_loss = 0 if misc.test_loss is None else float(misc.test_loss[len(model.d) - 1])
    iterations = 0 if misc.iters_per_factor is None else int(misc.iters_per_factor.max(initial=0))
    loss = _compute_squared_error(model, data)
    return LayerResult(
        model.u, model.d, model.v.T, loss, iterations, test_loss, test_loss, bool(misc.converged)
    )


class _LoggedStrategy(NMFStrategy):
    report: Callable[[LayerResult], None]

    def fit(self, options: NMFOptions, initial: InitialFactors, holdout: Holdout | None) -> NMFResult:
        def on_iteration(iteration: int, loss: float, test_loss: float) -> None:
            w, d, ht = fit.normalize_factors()
            self.report(LayerResult(w, d, ht.T, loss))
            if options.on_iteration:
                options.on_iteration(iteration, loss, test_loss)

        fit = self.create_fit(replace(options, on_iteration=on_iteration), initial, holdout)
        return fit.run()
