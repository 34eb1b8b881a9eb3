"""The only module in which `compat` selects between the default strategies and R's."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rcppml_py._clustering.strategy import ClusteringStrategy
from rcppml_py._data.resource import resolve_resource
from rcppml_py._diagnostics.strategy import DiagnosticsStrategy
from rcppml_py._graph.strategy import GraphStrategy
from rcppml_py._guided.estimators import AssessmentStrategy
from rcppml_py._guided.refinement import GuidanceStrategy
from rcppml_py._io.spz.strategy import SpzWriteStrategy
from rcppml_py._nmf.options import DEFAULT_MAX_ITERATIONS, DEFAULT_RANK_RANGE
from rcppml_py._nmf.projection_strategy import ProjectionStrategy
from rcppml_py._nmf.selection import SelectionStrategy
from rcppml_py._nmf.strategy import NMFStrategy
from rcppml_py._svd.postprocessing import SVDView
from rcppml_py._svd.strategy import SVDStrategy
from rcppml_py._utils.options import Compat, resolve_compat
from rcppml_py._utils.types import Resource


@dataclass(frozen=True)
class Mode:
    """The strategies of a mode, and its values for the arguments whose default is None."""

    nmf: type[NMFStrategy] = NMFStrategy
    selection: type[SelectionStrategy] = SelectionStrategy
    projection: ProjectionStrategy = field(default_factory=ProjectionStrategy)
    graph: type[GraphStrategy] = GraphStrategy
    svd: type[SVDStrategy] = SVDStrategy
    svd_view: type[SVDView] = SVDView
    diagnostics: type[DiagnosticsStrategy] = DiagnosticsStrategy
    clustering: ClusteringStrategy = field(default_factory=ClusteringStrategy)
    guidance: GuidanceStrategy = field(default_factory=GuidanceStrategy)
    assessment: AssessmentStrategy = field(default_factory=AssessmentStrategy)
    spz_write: SpzWriteStrategy = field(default_factory=SpzWriteStrategy)
    max_iterations: int = DEFAULT_MAX_ITERATIONS
    selection_max_iterations: int = DEFAULT_MAX_ITERATIONS  # of `auto_nmf_distribution`
    rank_range: tuple[int, int] = DEFAULT_RANK_RANGE
    supports_gpu: bool = True
    rejects_ineffective_options: bool = True
    pairs_by_label: bool = True
    # The entries that `evaluate`'s test_seed selects, unless they are those of a fit's hold-out.
    draw_test_entries: Callable[[tuple[int, int], float, int], Any] | None = None

    def resolve_resource(self, resource: Resource) -> Resource:
        resource = resolve_resource(resource)
        if resource == "gpu" and not self.supports_gpu:
            raise ValueError('resource="gpu" does not support compat="R"; pass resource="cpu"')
        return resource if self.supports_gpu else "cpu"


_DEFAULT_MODE = Mode()


def get_mode(compat: Compat | None) -> Mode:
    return _get_r_mode() if resolve_compat(compat) == "R" else _DEFAULT_MODE


@functools.cache
def _get_r_mode() -> Mode:
    """Imported on first use, so that the default mode does not depend on `_compat`."""
    from rcppml_py._compat import (
        assessment,
        clustering,
        diagnostics,
        evaluate,
        factor_graph,
        guided,
        nmf,
        projection,
        selection,
        spz,
        svd,
    )

    return Mode(
        nmf=nmf.RNMFStrategy,
        selection=selection.RSelectionStrategy,
        projection=projection.RProjectionStrategy(),
        graph=factor_graph.RGraphStrategy,
        svd=svd.RSVDStrategy,
        svd_view=svd.RSVDView,
        diagnostics=diagnostics.RDiagnosticsStrategy,
        clustering=clustering.RClusteringStrategy(),
        guidance=guided.RGuidanceStrategy(),
        assessment=assessment.RAssessmentStrategy(),
        spz_write=spz.RSpzWriteStrategy(),
        max_iterations=100,
        selection_max_iterations=50,
        rank_range=(2, 50),
        supports_gpu=False,
        rejects_ineffective_options=False,
        pairs_by_label=False,
        draw_test_entries=evaluate.draw_r_test_entries,
    )
