"""Fixes the scales, the order and the rotations of a graph's factors, which do not affect its means."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rcppml_py._fitting.penalties import compute_factor_norms
from rcppml_py._graph.parameters import Parameters
from rcppml_py._graph.problem import Problem
from rcppml_py._graph.structure import Layer
from rcppml_py._utils.types import Floats


def normalize_parameters(problem: Problem, parameters: Parameters) -> dict[str, Floats]:
    """Changes `parameters` in place, and returns the d of each layer, which its scores still hold."""
    _center_effects(problem, parameters)
    fold_sample_scales(parameters, problem.private_layers)
    scales = {}
    for name, layer in problem.structure.layers.items():
        impute_absent_scores(problem, parameters, layer)
        is_orthonormal = layer.is_svd and not problem.is_penalized(name)
        is_orthonormal &= not any(problem.factor_options[name, None].get_pair("nonneg"))
        if is_orthonormal:
            _orthogonalize(problem, parameters, layer)
        norm = "L2" if layer.is_svd else problem.options.norm
        decoder_norms = compute_factor_norms(_stack_decoder(parameters, layer), norm)
        score_norms = compute_factor_norms(parameters.scores[name], norm)
        d = decoder_norms * score_norms
        order = np.argsort(-d, kind="stable") if problem.options.sort_model else np.arange(layer.rank)
        # A factor with zeros on one side keeps the other, since the layers above may use its decoder.
        decoder_norms = np.where(decoder_norms > 0, decoder_norms, 1)
        _change_basis(
            problem, parameters, layer, np.diag(1 / decoder_norms)[:, order], np.diag(decoder_norms)[order]
        )
        scales[name] = compute_factor_norms(parameters.scores[name], norm)
    return scales


def fold_sample_scales(parameters: Parameters, layers: Collection[str]) -> None:
    """Multiplies the scores of `layers` by their term's sample scales, which then apply to the others."""
    for term, values in parameters.terms.items():
        if values.sample_scale is not None:
            for name in set(term.layers).intersection(layers):
                parameters.scores[name] = parameters.scores[name] * values.sample_scale[:, None]


def impute_absent_scores(problem: Problem, parameters: Parameters, layer: Layer) -> None:
    """A sample that none of the layer's inputs has gets the mean scores of the others."""
    is_present = problem.samples.is_present(*(name for name in layer.inputs if name in problem.inputs))
    if is_present.any():
        parameters.scores[layer.name][~is_present] = parameters.scores[layer.name][is_present].mean(axis=0)


def _stack_decoder(parameters: Parameters, layer: Layer) -> Floats:
    if layer.sources:
        return parameters.mixings[layer.name]
    return np.vstack([parameters.loadings[layer.name, name] for name in layer.inputs])


def _change_basis(
    problem: Problem, parameters: Parameters, layer: Layer, basis: Floats, inverse: Floats
) -> None:
    """Multiplies the layer's decoder by `basis`, and whatever the decoder multiplies by `inverse`."""
    if layer.sources:
        parameters.mixings[layer.name] = parameters.mixings[layer.name] @ basis
    for name in () if layer.sources else layer.inputs:
        parameters.loadings[layer.name, name] = parameters.loadings[layer.name, name] @ basis
    parameters.scores[layer.name] = parameters.scores[layer.name] @ inverse.T
    for upper in problem.structure.find_upper_layers(layer.name):
        rows = problem.structure.get_mixing_rows(upper, layer.name)
        parameters.mixings[upper][rows] = inverse @ parameters.mixings[upper][rows]


def _orthogonalize(problem: Problem, parameters: Parameters, layer: Layer) -> None:
    structure, scores = problem.structure, parameters.scores[layer.name]
    if layer.is_centered:
        means = scores.mean(axis=0)
        scores -= means
        for term in structure.find_terms([layer.name]):
            coefficients = parameters.terms[term].coefficients
            assert coefficients is not None
            for route in (route for route in term.routes if route[-1] == layer.name):
                coefficients[:, -1] += parameters.compute_decoder(structure, term.input, route) @ means
    decoder = _stack_decoder(parameters, layer)
    if np.linalg.matrix_rank(decoder) < layer.rank:
        return
    triangle = np.linalg.qr(decoder, mode="r")
    rotation = np.linalg.svd(triangle @ np.linalg.qr(scores, mode="r").T)[0]
    basis = np.linalg.solve(triangle, rotation)
    vectors = decoder @ basis
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(layer.rank)])
    _change_basis(problem, parameters, layer, basis * signs, (rotation * signs).T @ triangle)


def _center_effects(problem: Problem, parameters: Parameters) -> None:
    """A multiplicative effect that is common to all features moves to the scores, or to the sample scales."""
    for layers in problem.structure.group_layers():
        terms = problem.structure.find_terms(layers)
        effects = {
            term: coefficients
            for term in terms
            if (coefficients := parameters.terms[term].coefficients) is not None
            and not problem.inputs[term.input].is_additive
        }
        if len(effects) == len(terms) and len({term.conditions for term in terms}) == 1:
            shift = effects[terms[0]].mean(axis=0)
            for coefficients in effects.values():
                coefficients -= shift
            for name in layers:
                parameters.scores[name] *= np.exp(problem.build_design(terms[0]) @ shift)[:, None]
        for term, coefficients in effects.items():
            is_free, values = problem.free_scales.get(term), parameters.terms[term]
            if is_free is not None and np.array_equal(is_free, problem.samples.is_present(term.input)):
                shift = coefficients.mean(axis=0)
                coefficients -= shift
                multipliers = np.exp(is_free * (problem.build_design(term) @ shift))
                parameters.terms[term] = replace(values, sample_scale=values.sample_scale * multipliers)
