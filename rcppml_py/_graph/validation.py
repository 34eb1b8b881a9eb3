"""Scores the output of a running fit on its held-out entries, and keeps its best iteration."""

from dataclasses import dataclass

from rcppml_py import _core
from rcppml_py._fitting.early_stopping import EarlyStopping
from rcppml_py._graph.inputs import GraphInput
from rcppml_py._graph.problem import CoreFit, Problem
from rcppml_py._graph.structure import Term
from rcppml_py._nmf.scoring import MEAN_FLOOR, add_background_mean, compute_observed_mean


@dataclass(frozen=True)
class _ScoredTerm:
    index: int
    source: GraphInput
    test: _core.Objective
    background: float | None  # maximum likelihood gives many zeros a mean of exactly 0

    def compute_test_loss(self, fit: CoreFit) -> float:
        model = fit.core.build_term_model(self.index)
        model = model if self.background is None else add_background_mean(model, self.background)
        return self.test.compute_loss(model) * self.source.loss_unit / (2 - self.source.loss.is_likelihood)


class Validation:
    def __init__(self, problem: Problem, fit: CoreFit) -> None:
        options, structure = problem.options, problem.structure
        # The test loss can pause between the steps on the sample scales, so one small change does not stop.
        interval = _core.SAMPLE_SCALE_INTERVAL if problem.free_scales else 1
        self.stop = EarlyStopping(0, options.patience * interval)
        self._fit, self._terms = fit, dict[Term, _ScoredTerm]()
        self._train_count = self._test_count = 0
        for term in structure.outputs:
            source, data = problem.inputs[term.input], fit.term_data[term]
            floor = MEAN_FLOOR * source.loss.data_scale
            test = _core.Objective(data, source.loss.build_core_loss(floor, source.test_holdout))
            train_count, mean = compute_observed_mean(source.build_objective(data))
            self._train_count += train_count
            self._test_count += source.data.count - train_count
            background = mean if source.options.traits.is_count or 0 < source.options.power < 2 else None
            self._terms[term] = _ScoredTerm(structure.terms.index(term), source, test, background)
        if not (self._train_count and self._test_count):
            raise ValueError(
                f"test_fraction={options.test_fraction} leaves {self._train_count} entries to fit and "
                f"{self._test_count} to score; both must be above 0"
            )
        self.best_model: _core.GraphModel
        self.best_losses: dict[Term, float]

    def score(self) -> float:
        """The mean test loss of the current iteration."""
        losses = self._fit.get_term_losses()
        train = sum(losses[term] / scored.source.weight for term, scored in self._terms.items())
        test = sum(scored.compute_test_loss(self._fit) for scored in self._terms.values())
        if self.stop.record(train / self._train_count, test / self._test_count):
            self.best_model, self.best_losses = self._fit.core.copy_model(), losses
        return self.stop.test[-1]
