"""The start of a graph's fit, from simpler fits. None depends on the order of the samples."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from rcppml_py import _core
from rcppml_py._core import ROWS
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask
from rcppml_py._graph.inputs import GraphInput
from rcppml_py._graph.parameters import Parameters, TermParameters
from rcppml_py._graph.problem import CoreFit, Problem, build_loop_options
from rcppml_py._graph.structure import Layer, Structure, Term
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.strategy import fit_nmf
from rcppml_py._utils.types import Floats

# The sample scales stay at 1 for these iterations, or they would absorb what distinguishes the factors.
_COLD_ITERATIONS = 10
_STAGE_TOLERANCE, _STAGE_STALLED_ITERATIONS = 1e-4, 2
_MIN_RELATIVE_COEFFICIENT = 1e-3  # a mean of 0 at a positive entry has no usable gradient


class Start:
    """`observe` sees each iteration of the simpler fits."""

    def __init__(
        self, problem: Problem, seed: int, observe: Callable[[int, float], bool] | None = None
    ) -> None:
        self._problem, self._seed, self._observe = problem, seed % 2**32, observe
        self._rng = np.random.default_rng(self._seed)

    def build(self) -> Parameters:
        problem, structure = self._problem, self._problem.structure
        bottom = replace(problem, structure=_get_bottom_structure(structure))
        start = Parameters()
        for layers in bottom.structure.group_layers():
            group = _restrict(bottom, layers)
            part = self._start_sum(group) if len(layers) > 1 else self._start_layer(group)
            if len(bottom.structure.layers) < len(structure.layers):
                part = self.refine(group, part)
            for name, values in vars(part).items():
                getattr(start, name).update(values)
        for layer in structure.layers.values():
            if layer.sources:
                self._start_upper_layer(layer, start)
        for term in structure.terms:
            if term not in start.terms:
                below = next(values for other, values in start.terms.items() if other.input == term.input)
                start.terms[term] = replace(below, coefficients=_regress_on_covariates(problem, term))
        return start

    def refine(self, problem: Problem, start: Parameters) -> Parameters:
        tolerance = max(problem.options.tol, _STAGE_TOLERANCE)
        fit = CoreFit(
            problem, start, build_loop_options(problem.options.maxit, tolerance, _STAGE_STALLED_ITERATIONS)
        )
        fit.run(self._observe)
        return fit.get_parameters()

    def _start_layer(self, problem: Problem) -> Parameters:
        (layer,) = problem.structure.layers.values()
        start = Parameters(scores={layer.name: np.ones((problem.samples.count, layer.rank))})
        for name in layer.inputs:
            source, (means, mean_squares) = problem.inputs[name], problem.inputs[name].compute_row_moments()
            scales = np.sqrt(mean_squares) if source.is_additive else means
            draws = self._rng.exponential(size=(source.row_count, layer.rank))
            is_nonnegative = problem.factor_options[layer.name, name].penalties[0].nonneg
            start.loadings[layer.name, name] = (draws - (not is_nonnegative)) * scales[:, None] / layer.rank
        for term in problem.structure.terms:
            start.terms[term] = TermParameters(_regress_on_covariates(problem, term))
        loop = build_loop_options(min(_COLD_ITERATIONS, problem.options.maxit), 0, 0)
        problem = replace(problem, inputs={name: _get_start_input(x) for name, x in problem.inputs.items()})
        fit = CoreFit(_remove_penalties(problem, {layer.name: layer.name}), start, loop, is_warm_start=False)
        fit.run(self._observe)
        return fit.get_parameters()

    def _start_sum(self, problem: Problem) -> Parameters:
        """Fits one layer of the total rank, and gives each branch the factors that suit its inputs."""
        layers = list(problem.structure.layers.values())
        inputs = tuple(dict.fromkeys(name for layer in layers for name in layer.inputs))
        is_centered = any(layer.is_centered for layer in layers)
        total = Layer("total", sum(layer.rank for layer in layers), inputs, is_centered=is_centered)
        terms = {term: replace(term, routes=((total.name,),)) for term in problem.structure.terms}
        structure = Structure({total.name: total}, tuple(dict.fromkeys(terms.values())))
        pooled = _remove_penalties(replace(problem, structure=structure), {total.name: layers[0].name})
        fitted = self.refine(pooled, self._start_layer(pooled))

        loadings = {name: fitted.loadings[total.name, name] for name in inputs}
        scores = fitted.scores[total.name]
        contributions = np.array(
            [np.abs(w).sum(axis=0) * np.abs(scores).sum(axis=0) for w in loadings.values()]
        )
        fractions = _normalize(_normalize(contributions, axis=1), axis=0)  # inputs x factors
        owners = [layer for layer in layers for _ in range(layer.rank)]
        targets = np.array(
            [[(name in owner.inputs) / len(owner.inputs) for name in inputs] for owner in owners]
        )
        order = linear_sum_assignment(np.sqrt(targets) @ np.sqrt(fractions), maximize=True)[1]
        start = Parameters()
        for layer in layers:
            factors = order[[owner is layer for owner in owners]]
            start.scores[layer.name] = _make_feasible(problem, layer.name, None, scores[:, factors])
            for name in layer.inputs:
                start.loadings[layer.name, name] = _make_feasible(
                    problem, layer.name, name, loadings[name][:, factors]
                )
        for term, pooled_term in terms.items():
            start.terms[term] = fitted.terms[pooled_term]
            if problem.structure.has_intercept(term) != is_centered:
                start.terms[term] = replace(
                    start.terms[term], coefficients=_regress_on_covariates(problem, term)
                )
        return start

    def _start_upper_layer(self, layer: Layer, start: Parameters) -> None:
        problem = self._problem
        parts = [start.scores[name] for name in layer.sources]
        below = np.hstack(parts)
        below -= below.mean(axis=0) * layer.is_centered
        # Branches on different inputs have scores in different units.
        scales = np.concatenate([np.full(part.shape[1], np.abs(part).mean() or 1) for part in parts])
        nonneg = problem.factor_options[layer.name, None].get_pair("nonneg")
        threads = problem.options.threads
        options = NMFOptions.from_arguments(
            layer.rank, seeds=(self._seed,), nonneg=nonneg, threads=threads, verbose=False
        )
        model = fit_nmf(
            Dataset.from_matrix((below / scales).T, threads), Mask(), replace(options, is_internal=True)
        )
        mixing, scores = model.w * scales[:, None], model.h.T * model.d
        start.mixings[layer.name] = _apply_floor(mixing) if nonneg[0] else mixing
        start.scores[layer.name] = _apply_floor(scores) if nonneg[1] else scores


def _get_start_input(source: GraphInput) -> GraphInput:
    """Tweedie's deviance is not convex at zeros, so as in `nmf` its fit starts under Poisson's."""
    if source.loss.family != _core.Family.tweedie or source.data.count == source.data.stats.nonzeros:
        return source
    loss = replace(source.loss, family=_core.Family.poisson, power=1)
    options = source.options.with_loss("tweedie", tweedie_power=1)
    return replace(source, loss=loss, options=options, noise_variance=loss.loss_scale / source.loss_unit)


def _normalize(values: Floats, axis: int) -> Floats:
    return np.asarray(values / np.maximum(values.sum(axis=axis, keepdims=True), np.finfo(float).tiny))


def _apply_floor(values: Floats) -> Floats:
    return np.asarray(
        np.maximum(values, _MIN_RELATIVE_COEFFICIENT * np.abs(values).mean(axis=1, keepdims=True))
    )


def _make_feasible(problem: Problem, layer: str, input_name: str | None, values: Floats) -> Floats:
    if not problem.factor_options[layer, input_name].penalties[input_name is None].nonneg:
        return values
    return np.maximum(values, _MIN_RELATIVE_COEFFICIENT * np.abs(values).mean())


def _get_bottom_structure(structure: Structure) -> Structure:
    """The layers on data. One that is added to an upper layer has no term of its own, and gets one."""
    terms = [term for term in structure.terms if all(len(route) == 1 for route in term.routes)]
    for term in structure.terms:
        covered = {(other.input, route) for other in terms for route in other.routes}
        if any(len(route) == 1 and (term.input, route) not in covered for route in term.routes):
            terms.append(replace(term, routes=tuple(route for route in term.routes if len(route) == 1)))
    return Structure(
        {name: layer for name, layer in structure.layers.items() if not layer.sources}, tuple(terms)
    )


def _restrict(problem: Problem, layers: list[str]) -> Problem:
    structure = problem.structure
    restricted = Structure(
        {name: structure.layers[name] for name in layers}, tuple(structure.find_terms(layers))
    )
    return replace(problem, structure=restricted)


def _remove_penalties(problem: Problem, originals: dict[str, str]) -> Problem:
    """Each layer keeps only the signs of its original. A penalty could set a random factor to 0."""
    factor_options = {}
    for name, original in originals.items():
        is_nonnegative = problem.factor_options[original, None].penalties[1].nonneg
        for input_name in (None, *problem.structure.layers[name].inputs):
            options = problem.factor_options.get(
                (original, input_name), problem.factor_options[original, None]
            )
            nonneg = options.penalties[0].nonneg, is_nonnegative
            factor_options[name, input_name] = NMFOptions.from_arguments(1, nonneg=nonneg)
    return replace(problem, factor_options=factor_options)


def _regress_on_covariates(problem: Problem, term: Term) -> Floats | None:
    """The coefficients of the regression of the data on an intercept and the term's covariates."""
    source, design = problem.inputs[term.input], problem.build_design(term)
    if not design.size:
        return None
    means = source.compute_row_moments()[0]
    if source.is_additive:
        is_present = problem.samples.is_present(term.input)[:, None]
        centered = (design - design.mean(axis=0, where=is_present)) * is_present
        products = source.build_objective().multiply(ROWS, centered) * source.loss.data_scale
        coefficients = products @ np.linalg.pinv(centered.T @ centered, hermitian=True)
        if problem.structure.has_intercept(term):
            coefficients[:, -1] = means
        return np.asarray(coefficients)
    # One pseudo-observation of the row's mean keeps the logarithm of each block's mean finite.
    objective, data = source.build_objective(), source.data
    means = np.maximum(means / source.loss.data_scale, np.finfo(float).tiny)
    sizes = np.array([len(samples) for _, samples in source.blocks])
    indicators = np.zeros((source.sample_count, len(sizes)))
    for level, (_, samples) in enumerate(source.blocks):
        indicators[samples, level] = 1
    observed_fraction = objective.get_moments(ROWS)[:, :1] / data.shape[1]
    ratios = (objective.multiply(ROWS, indicators) / means[:, None] + 1) / (sizes * observed_fraction + 1)
    levels = design[[samples[0] for _, samples in source.blocks]]
    weighted = (levels - np.average(levels, axis=0, weights=sizes)) * np.sqrt(sizes)[:, None]
    coefficients = (np.log(ratios) * np.sqrt(sizes)) @ np.linalg.pinv(weighted).T
    bounds = _core.MAX_EFFECT_COEFFICIENT / problem.get_ranges(term)
    return np.asarray(np.clip(coefficients, -bounds, bounds))
