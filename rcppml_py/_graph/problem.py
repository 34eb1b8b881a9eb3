"""Translates a graph's terms into the back end's options, and runs the fit loop on them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from rcppml_py import _core
from rcppml_py._core import COLUMNS, ROWS
from rcppml_py._fitting.penalties import FactorPenalties
from rcppml_py._graph.inputs import GraphInput
from rcppml_py._graph.parameters import Parameters, TermParameters, build_design
from rcppml_py._graph.samples import Condition, Samples
from rcppml_py._graph.structure import Route, Structure, Term
from rcppml_py._nmf import core_options
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.regularization import compute_poisson_weights
from rcppml_py._utils.types import Floats

_ABSENT = np.empty(0)
# Up to this hold-out a fit needs no prior, which would hide the overfitting by which a rank is rejected.
_MAX_UNREGULARIZED_TEST_FRACTION = 0.25


@dataclass(frozen=True)
class Problem:
    structure: Structure
    inputs: dict[str, GraphInput]
    samples: Samples
    conditions: tuple[Condition, ...]
    # By (layer, input) for loadings, and by (layer, None) for the scores and the mixing matrix. The penalties
    # of the scores are the second, as for h, also in an upper layer.
    factor_options: dict[tuple[str, str | None], NMFOptions]
    options: NMFOptions  # of the loop

    def build_design(self, term: Term) -> Floats:
        return build_design(self.structure, term, self.conditions, self.samples.count)

    def get_ranges(self, term: Term) -> Floats:
        return np.concatenate([self.conditions[index].ranges for index in term.conditions])

    def is_penalized(self, layer: str) -> bool:
        return any(
            has_penalty(penalties) or options.solver == "cholesky"
            for (name, _), options in self.factor_options.items()
            if name == layer
            for penalties in options.penalties
        )

    @cached_property
    def free_scales(self) -> dict[Term, Floats]:
        """For each term with sample scales, 1 where the scale is fitted."""
        result = {}
        for layers in self.structure.group_layers():
            terms = self.structure.find_terms(layers)
            scaled = [term for term in terms if self.inputs[term.input].has_sample_scale]
            is_identified = self.samples.is_present(*(term.input for term in terms if term not in scaled))
            for term in scaled:
                is_present = self.samples.is_present(term.input)
                if (is_free := is_present & is_identified).any():
                    result[term] = is_free.astype(np.float64)
                is_identified |= is_present
        return result

    @cached_property
    def private_layers(self) -> tuple[str, ...]:
        """Unpenalized layers in only one term, which has sample scales: only their product is identified."""
        return tuple(
            name
            for term in self.free_scales
            for name in term.layers
            if self.structure.find_terms([name]) == [term] and not self.is_penalized(name)
        )

    def owns_loadings(self, term: Term) -> bool:
        """Whether the mean is only loadings times scores, and no other term has those loadings."""
        layers = {route[0] for route in term.routes}
        others = (other for other in self.structure.terms if other != term and other.input == term.input)
        is_shared = any(route[0] in layers for other in others for route in other.routes)
        has_offset = self.inputs[term.input].is_additive and self.build_design(term).size > 0
        return all(len(route) == 1 for route in term.routes) and not is_shared and not has_offset


def has_penalty(penalties: FactorPenalties) -> bool:
    return bool(penalties.L1 or penalties.L2 or penalties.upper_bound or not penalties.is_core_supported)


class CoreFit:
    """One run of the fit loop. Additive covariates become layers with fixed scores, after the graph's own."""

    def __init__(
        self, problem: Problem, start: Parameters, loop: _core.LoopOptions, is_warm_start: bool = True
    ) -> None:
        self._problem, self._structure, self._is_one_sided = problem, problem.structure, loop.is_one_sided
        structure = problem.structure
        self._designs = {term: problem.build_design(term) for term in structure.terms}
        self._offset_terms = [
            term
            for term, design in self._designs.items()
            if design.size and problem.inputs[term.input].is_additive
        ]
        self._layers: list[str | Term] = [*structure.layers, *self._offset_terms]
        self._loadings: list[tuple[str | Term, str]] = [
            (name, input_name)
            for name, layer in structure.layers.items()
            for input_name in (() if layer.sources else layer.inputs)
        ]
        self._loadings += [(term, term.input) for term in self._offset_terms]
        self.term_data = {term: problem.inputs[term.input].map_blocks() for term in structure.terms}

        options = _core.GraphOptions()
        options.loop, options.is_warm_start = loop, is_warm_start
        # Without penalties the norm only keeps the factors' scales from drifting.
        is_penalized = any(map(problem.is_penalized, structure.layers))
        options.norm = _core.Norm.__members__[problem.options.norm if is_penalized else "L1"]
        options.layers = [self._build_layer(layer) for layer in self._layers]
        options.terms = [self._build_term(term) for term in structure.terms]
        options.blocks = self._build_blocks()
        options.scale_groups = [
            [self._layers.index(name) for name in layers]
            for layers in structure.group_layers()
            if any(term in problem.free_scales for term in structure.find_terms(layers))
        ]
        self.core = _core.GraphFit(options, self._build_model(start))

    def run(self, observe: Callable[[int, float], bool] | None = None) -> _core.Trace:
        return self.core.run(observe)

    def _build_fit_options(self, layer: str, input_name: str | None, unit_input: str) -> _core.FitOptions:
        """The options of one factor, in the units of `unit_input`."""
        source, factor = self._problem.inputs[unit_input], self._problem.factor_options[layer, input_name]
        names = "penalties", "solver", "cd_tol", "cd_maxit", "irls_max_iter", "irls_tol"
        options = replace(
            source.options, norm=self._problem.options.norm, **{name: getattr(factor, name) for name in names}
        )
        fit_options = core_options.build_fit_options(source.data, options, source.loss)
        core_options.set_regularization(fit_options, replace(options, regularize=not self._is_one_sided))
        is_bounded = any(options.get_pair("upper_bound"))
        core_options.set_constraints(
            fit_options, options, source.loss, source.blocks[0][0].backend, is_bounded
        )
        return fit_options

    def _build_layer(self, name: str | Term) -> _core.GraphLayer:
        result, structure = _core.GraphLayer(), self._structure
        indices = [index for index, (layer, _) in enumerate(self._loadings) if layer == name]
        result.loadings, result.is_covariate = indices, isinstance(name, Term)
        units = [self._problem.inputs[self._loadings[index][1]].loss_unit ** 0.5 for index in indices]
        result.norm_weights = [unit / units[0] for unit in units]
        if isinstance(name, Term):
            return result
        result.upper_rows = [
            self._get_mixing_rows(upper, name) for upper in structure.find_upper_layers(name)
        ]
        if structure.layers[name].sources and not self._is_one_sided:
            first = next(term for term in structure.terms if any(name in route for route in term.routes))
            result.mixing = self._build_fit_options(name, None, first.input).get_update(ROWS)
        return result

    def _get_mixing_rows(self, layer: str, source: str) -> _core.MixingRows:
        return _core.MixingRows(
            self._layers.index(layer), self._structure.get_mixing_rows(layer, source).start
        )

    def _build_path(self, input_name: str, route: Route) -> _core.GraphPath:
        mixings = [self._get_mixing_rows(layer, source) for source, layer in pairwise(route)]
        return _core.GraphPath(
            self._loadings.index((route[0], input_name)), mixings, self._layers.index(route[-1])
        )

    def _build_term(self, term: Term) -> _core.GraphTermOptions:
        problem, source = self._problem, self._problem.inputs[term.input]
        result = _core.GraphTermOptions()
        result.data, result.weight = self.term_data[term], source.weight * source.loss_unit
        result.fit = core_options.build_fit_options(source.data, source.options, source.loss, source.holdout)
        # Absent samples need no prior, since the others have all their entries.
        has_missing = source.data.count < math.prod(source.data.shape)
        has_missing |= (
            source.holdout is not None and problem.options.test_fraction > _MAX_UNREGULARIZED_TEST_FRACTION
        )
        is_regularized = source.options.regularize and not source.options.huber_delta
        result.fit.estimates_prior = (is_regularized and (has_missing or source.options.zi != "none"),) * 2
        if self._is_one_sided:
            result.fit.dispersion.is_fitted &= source.options.dispersion.mode == "per_col"
            result.fit.dropout_axis = None
        paths = [self._build_path(term.input, route) for route in term.routes]
        if term in self._offset_terms:
            paths.append(
                _core.GraphPath(self._loadings.index((term, term.input)), [], self._layers.index(term))
            )
        elif term.conditions:
            first_samples = [samples[0] for _, samples in source.blocks]
            result.design = self._designs[term][first_samples] / problem.get_ranges(term)
        result.paths, result.is_scale_free = paths, problem.free_scales.get(term, _ABSENT)
        result.owns_loadings = problem.owns_loadings(term) and not self._is_one_sided
        return result

    def _build_blocks(self) -> list[_core.FactorBlock]:
        """Layers that are added are updated together, unless their penalties or bounds differ."""
        structure, blocks = self._structure, []
        for layers in filter(structure.find_terms, structure.group_layers()):
            for members in self._partition(layers, None):
                options = self._build_fit_options(members[0], None, structure.find_terms(members)[0].input)
                blocks.append(_core.FactorBlock(COLUMNS, [self._layers.index(x) for x in members], options))
        for term in self._offset_terms:
            options = _core.FitOptions()
            options.get_update(ROWS).solver.lower = -np.inf
            blocks.append(_core.FactorBlock(ROWS, [self._loadings.index((term, term.input))], options))
        for layers in structure.group_layers():
            for name in self._problem.inputs:
                for members in self._partition([x for x in layers if (x, name) in self._loadings], name):
                    indices = [self._loadings.index((layer, name)) for layer in members]
                    blocks.append(
                        _core.FactorBlock(ROWS, indices, self._build_fit_options(members[0], name, name))
                    )
        return blocks

    def _partition(self, layers: list[str], input_name: str | None) -> list[list[str]]:
        parts: dict[object, list[str]] = {}
        for layer in layers:
            options = self._problem.factor_options[layer, input_name]
            key = options.penalties[input_name is None].nonneg, options.solver
            parts.setdefault(layer if self._problem.is_penalized(layer) else key, []).append(layer)
        return list(parts.values())

    def _build_model(self, start: Parameters) -> _core.GraphModel:
        model = _core.GraphModel()
        model.loadings = [
            np.asarray(
                start.terms[layer].coefficients if isinstance(layer, Term) else start.loadings[layer, name]
            )
            / self._problem.inputs[name].loss.data_scale
            for layer, name in self._loadings
        ]
        model.scores = [self._designs[x] if isinstance(x, Term) else start.scores[x] for x in self._layers]
        model.mixings = [start.mixings.get(str(layer), np.empty((0, 0))) for layer in self._layers]
        model.terms = [self._build_term_parameters(term, start.terms[term]) for term in self._structure.terms]
        return model

    def _build_term_parameters(self, term: Term, start: TermParameters) -> _core.TermParameters:
        source, result = self._problem.inputs[term.input], _core.TermParameters()
        options, shape = source.options, (source.row_count, source.sample_count)
        if term in self._problem.free_scales:
            scale = 1 if start.sample_scale is None else start.sample_scale
            result.sample_scale = np.where(self._problem.free_scales[term], scale, 1.0)
        if start.coefficients is not None and not source.is_additive:
            result.coefficients = start.coefficients * self._problem.get_ranges(term)
        if source.loss.has_dispersion:
            initial = options.dispersion.build_initial_values(shape).values
            result.dispersion = initial if start.dispersion is None else start.dispersion
        has_dropout = options.zi != "none" and source.loss.is_likelihood
        if has_dropout:
            result.dropout = np.zeros(shape[0]) if start.dropout is None else start.dropout
        is_poisson = options.traits.is_count and options.dispersion.mode == "none" and not has_dropout
        if start.poisson_weight is not None:
            result.poisson_weight = start.poisson_weight
        elif options.regularize and not is_poisson and options.loss != "mse":
            objective = source.build_objective(self.term_data[term])
            weights = compute_poisson_weights(objective, source.loss, options.dispersion.axis, has_dropout)
            result.poisson_weight = _ABSENT if weights is None else weights
        result.set_dispersion_axis(options.dispersion.axis)
        return result

    def get_parameters(self, model: _core.GraphModel | None = None) -> Parameters:
        """Those of `model`, by default the current one."""
        model, problem, result = model or self.core.copy_model(), self._problem, Parameters()
        loadings = {
            key: values * problem.inputs[key[1]].loss.data_scale
            for key, values in zip(self._loadings, model.loadings, strict=True)
        }
        result.loadings = {(x, name): values for (x, name), values in loadings.items() if isinstance(x, str)}
        for name, scores, mixing in zip(self._structure.layers, model.scores, model.mixings, strict=False):
            result.scores[name] = scores
            if mixing.size:
                result.mixings[name] = np.array(mixing)
        for term, core in zip(self._structure.terms, model.terms, strict=True):
            coefficients = loadings.get((term, term.input))
            if coefficients is None and term.conditions:
                coefficients = core.coefficients / problem.get_ranges(term)
            vectors = core.sample_scale, core.dispersion, core.dropout, core.poisson_weight
            result.terms[term] = TermParameters(coefficients, *(x[:, 0] if x.size else None for x in vectors))
        return result

    def get_term_losses(self) -> dict[Term, float]:
        """The loss of each term in the last iteration, with its weight."""
        inputs = self._problem.inputs
        return {
            term: self.core.get_term_loss(index) * inputs[term.input].weight * inputs[term.input].loss_unit
            for index, term in enumerate(self._structure.terms)
        }


def build_loop_options(max_iterations: int, tolerance: float, stalled_iterations: int) -> _core.LoopOptions:
    loop = _core.LoopOptions()
    loop.max_iterations, loop.tolerance = max_iterations, tolerance
    loop.max_stalled_iterations = stalled_iterations if stalled_iterations > 0 else max_iterations
    return loop
