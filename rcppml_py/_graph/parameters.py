"""The parameters of a graph on the host, in the units of the data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from rcppml_py._graph.samples import Condition
from rcppml_py._graph.structure import Route, Structure, Term
from rcppml_py._utils.types import Floats


@dataclass(frozen=True)
class TermParameters:
    """A parameter that the term does not have is None."""

    coefficients: Floats | None = None  # for each column of `build_design`
    sample_scale: Floats | None = None
    dispersion: Floats | None = None  # in the back end's parameterization
    dropout: Floats | None = None
    poisson_weight: Floats | None = None


@dataclass
class Parameters:
    """The scores hold d."""

    loadings: dict[tuple[str, str], Floats] = field(default_factory=dict)  # by (layer, input)
    scores: dict[str, Floats] = field(default_factory=dict)  # samples x k
    mixings: dict[str, Floats] = field(default_factory=dict)  # an upper layer's H'
    terms: dict[Term, TermParameters] = field(default_factory=dict)

    def compute_decoder(self, structure: Structure, input_name: str, route: Route) -> Floats:
        decoder = self.loadings[route[0], input_name]
        for source, layer in pairwise(route):
            decoder = decoder @ self.mixings[layer][structure.get_mixing_rows(layer, source)]
        return decoder


def build_design(
    structure: Structure, term: Term, conditions: Sequence[Condition], sample_count: int
) -> Floats:
    """The term's centred covariates, followed by a column of ones if it has an intercept."""
    intercept = np.ones((sample_count, int(structure.has_intercept(term))))
    return np.hstack([*(conditions[index].values for index in term.conditions), intercept])
