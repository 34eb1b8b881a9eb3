"""Compiles a graph to its terms: one input's loss under one mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from scipy.cluster.hierarchy import DisjointSet

from rcppml_py._graph.nodes import ConditionNode, FactorNet, InputNode, LayerNode, MergeNode, Node

# Layer names from the bottom up. Its mean is the first one's loadings, times the H' of each of the others,
# times the last one's scores.
type Route = tuple[str, ...]


@dataclass(frozen=True)
class Layer:
    name: str
    rank: int
    inputs: tuple[str, ...]
    sources: tuple[str, ...] = ()  # the layers whose stacked scores an upper layer sees
    is_svd: bool = False
    is_centered: bool = False


@dataclass(frozen=True)
class Term:
    """The mean is the sum over the routes. `conditions` are indices of conditions, in graph order."""

    input: str
    routes: tuple[Route, ...]
    conditions: tuple[int, ...] = ()

    @property
    def layers(self) -> tuple[str, ...]:
        """Those whose scores are in the mean."""
        return _remove_duplicates(route[-1] for route in self.routes)


@dataclass(frozen=True)
class Structure:
    layers: dict[str, Layer]
    terms: tuple[Term, ...]
    outputs: tuple[Term, ...] = ()

    @classmethod
    def from_net(cls, net: FactorNet) -> Self:
        compiler = _Compiler(net)
        branch = compiler.visit(net.output)
        if any(not term.routes for term in branch.terms):
            raise ValueError(f"the output, {net.describe(net.output)}, has an input with no layer above it")
        outputs = _remove_duplicates(branch.conditioned_terms)
        return cls(compiler.layers, _remove_duplicates([*compiler.terms, *outputs]), outputs)

    def group_layers(self) -> list[list[str]]:
        """The sets of layers whose scores are connected by terms."""
        groups = DisjointSet(self.layers)
        for term in self.terms:
            for name in term.layers:
                groups.merge(term.layers[0], name)
        return [[name for name in self.layers if name in group] for group in groups.subsets()]

    def find_terms(self, layers: Sequence[str]) -> list[Term]:
        return [term for term in self.terms if not set(term.layers).isdisjoint(layers)]

    def get_mixing_rows(self, layer: str, source: str) -> slice:
        """The rows of an upper layer's H' that belong to the layer below."""
        sources = self.layers[layer].sources
        first = sum(self.layers[name].rank for name in sources[: sources.index(source)])
        return slice(first, first + self.layers[source].rank)

    def find_upper_layers(self, source: str) -> list[str]:
        return [name for name, layer in self.layers.items() if source in layer.sources]

    def has_intercept(self, term: Term) -> bool:
        return any(self.layers[name].is_centered for route in term.routes for name in route)


@dataclass(frozen=True)
class _Branch:
    """What a node passes upwards. A term on data has no routes yet."""

    terms: tuple[Term, ...]
    conditioned_terms: tuple[Term, ...]  # with the conditions above the node's last layer
    layers: tuple[str, ...] = ()


class _Compiler:
    def __init__(self, net: FactorNet) -> None:
        self._net, self._conditions = net, net.output.list_nodes(ConditionNode)
        self._branches: dict[Node, _Branch] = {}
        self.layers: dict[str, Layer] = {}
        self.terms: list[Term] = []  # of the layers that are below another

    def visit(self, node: Node) -> _Branch:
        if node not in self._branches:
            self._branches[node] = self._compile(node, [self.visit(source) for source in node.sources])
        return self._branches[node]

    def _compile(self, node: Node, sources: list[_Branch]) -> _Branch:
        if isinstance(node, InputNode):
            terms: tuple[Term, ...] = (Term(self._net.get_name(node), ()),)
            return _Branch(terms, terms)
        if isinstance(node, LayerNode):
            return self._add_layer(node, sources[0])
        if isinstance(node, MergeNode):
            return self._merge(node, sources)
        assert isinstance(node, ConditionNode)
        index = self._conditions.index(node)
        terms = tuple(
            replace(term, conditions=(*term.conditions, index)) for term in sources[0].conditioned_terms
        )
        return replace(sources[0], conditioned_terms=terms)

    def _add_layer(self, node: LayerNode, source: _Branch) -> _Branch:
        name = self._net.get_name(node)
        inputs = _remove_duplicates(term.input for term in source.terms)
        is_centered = bool(node.arguments.get("center") or node.arguments.get("scale"))
        self.layers[name] = Layer(name, node.rank, inputs, source.layers, node.kind == "svd", is_centered)
        self.terms += [term for term in source.terms if term.routes]
        terms = tuple(
            replace(term, routes=tuple((*route, name) for route in term.routes or [()]))
            for term in source.conditioned_terms
        )
        return _Branch(terms, terms, (name,))

    def _merge(self, node: MergeNode, sources: list[_Branch]) -> _Branch:
        description = self._net.describe(node)
        layers = [name for source in sources for name in source.layers]
        terms = tuple(term for source in sources for term in source.terms)
        conditioned = tuple(term for source in sources for term in source.conditioned_terms)
        if not all(source.layers for source in sources) and (layers or node.kind != "shared"):
            expected = "only inputs or only layers" if node.kind == "shared" else "layers"
            raise ValueError(f"{description} takes {expected}; put a layer on each input")
        names = layers or [term.input for term in terms]
        for name in {name for name in names if names.count(name) > 1}:
            raise ValueError(f"{description} has {name!r} more than once")
        if node.kind == "add":
            terms = conditioned = tuple(
                _add_terms([term for term in conditioned if term.input == name])
                for name in _remove_duplicates(term.input for term in terms)
            )
        return _Branch(terms, conditioned, tuple(layers))


def _add_terms(terms: Sequence[Term]) -> Term:
    conditions = sorted({index for term in terms for index in term.conditions})
    return Term(terms[0].input, tuple(route for term in terms for route in term.routes), tuple(conditions))


def _remove_duplicates[T](items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
