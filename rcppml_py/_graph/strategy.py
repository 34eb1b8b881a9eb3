"""The fits of graphs. R's mode differs in the methods that `_compat.factor_graph` overrides."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rcppml_py._graph.arguments import DATA_KEYWORDS, FACTOR_KEYWORDS, LOSS_KEYWORDS, name_node_in_errors
from rcppml_py._graph.fit import fit_problem
from rcppml_py._graph.iteration_log import IterationLog, Logger
from rcppml_py._graph.nodes import ConditionNode, FactorNet, InputNode
from rcppml_py._graph.noise import estimate_noise_variance, get_total_rank
from rcppml_py._graph.preparation import build_problem
from rcppml_py._graph.result import GraphResult
from rcppml_py._graph.samples import Indices
from rcppml_py._graph.single_layer import Solvers, fit_single_layer, is_single_layer
from rcppml_py._graph.structure import Structure

INPUT_KEYWORDS = (
    DATA_KEYWORDS | LOSS_KEYWORDS | FACTOR_KEYWORDS | {"weight", "noise_variance", "sample_scale"}
)


class GraphStrategy:
    """One call's fits, which share the estimated noise variances and the order of the columns."""

    def __init__(self, solvers: Solvers) -> None:
        self.solvers = solvers
        self._noise_ranks: dict[InputNode, int] = {}
        self._noise_variances: dict[InputNode, float] = {}
        self._column_levels: dict[InputNode, Indices] = {}

    def fit(self, net: FactorNet, logger: Logger | None = None) -> GraphResult:
        return self.fit_logged(net, IterationLog(logger, net.layers)).with_logger(logger)

    def fit_logged(self, net: FactorNet, log: IterationLog) -> GraphResult:
        if is_single_layer(net) and not self._column_levels:
            with name_node_in_errors(net.describe(net.output)):
                return fit_single_layer(net, self.solvers, log)
        problem, seed = build_problem(net, self._column_levels)
        inputs = dict(problem.inputs)
        for name, node in net.inputs.items():
            if len(inputs) == 1 or node.noise_variance is not None or inputs[name].loss.is_likelihood:
                continue
            if node not in self._noise_variances:
                rank = self._noise_ranks.get(node) or get_total_rank(problem.structure, name)
                self._noise_variances[node] = estimate_noise_variance(problem, name, rank)
            inputs[name] = replace(inputs[name], noise_variance=self._noise_variances[node])
        return fit_problem(net, replace(problem, inputs=inputs), seed, log)

    @staticmethod
    def select_dict_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Those keywords of `nmf` on a dict of matrices that take effect."""
        return dict(arguments)

    def begin_search(self, nets: Sequence[FactorNet]) -> None:
        """Test losses are comparable only under one noise variance, so it is that of the maximum rank."""
        for net in nets:
            with suppress(ValueError):  # reported by its fit
                structure = Structure.from_net(net)
                for name, node in net.inputs.items():
                    self._noise_ranks[node] = max(
                        self._noise_ranks.get(node, 0), get_total_rank(structure, name)
                    )
            if net.output.list_nodes(ConditionNode):
                with suppress(ValueError, TypeError, NotImplementedError):
                    self._split_column_levels(net)

    def _split_column_levels(self, net: FactorNet) -> None:
        """A hold-out numbers the columns block by block, so all fits need the blocks of every covariate."""
        problem = build_problem(net, {})[0]
        for name, node in net.inputs.items():
            if len(blocks := problem.inputs[name].blocks) == 1:
                continue
            levels = np.zeros(problem.samples.count, dtype=np.intp)
            for level, (_, samples) in enumerate(blocks):
                levels[samples] = level
            joint = self._column_levels.get(node, 0) * len(blocks) + levels[problem.samples.columns[name]]
            self._column_levels[node] = np.unique(joint, return_inverse=True)[1]

    @staticmethod
    def get_search_seed(seed: int, combination: int, replicate: int, replicate_count: int) -> int:
        """All combinations are scored on the same hold-outs."""
        return seed + replicate + 1

    @staticmethod
    def get_search_losses(result: GraphResult, has_joint_fits: bool) -> tuple[float, float]:
        """The test and training losses. `nmf` reports twice a joint fit's loss, unless it is a likelihood."""
        layer = list(result.layers.values())[-1]
        kind = getattr(getattr(result.model, "misc", None), "loss_kind", None) or ""
        divisor = 2 if has_joint_fits and result.model is not None and "likelihood" not in kind else 1
        return layer.test_loss / divisor, (
            layer.loss if result.train_loss is None else result.train_loss
        ) / divisor
