"""Makes pickles independent of the package's layout, and keeps those of earlier releases readable."""

import sys
from types import ModuleType
from typing import Any

from rcppml_py._api.models.consensus import Consensus
from rcppml_py._api.models.depth import DepthModel
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.models.svd import SVDModel
from rcppml_py._api.program_results import FactorComparison, Usage
from rcppml_py._api.streampress.info import FileInfo
from rcppml_py._api.streampress.write_dense import DenseWritten
from rcppml_py._api.summaries import Matching
from rcppml_py._arrays.named import NamedArray, NamedCsc, NamedCsr, attach_names
from rcppml_py._clustering.hierarchy import Hierarchy
from rcppml_py._clustering.results import Bipartition, Cluster, ClusterTree
from rcppml_py._data.open import StreamedMatrix
from rcppml_py._depth.covariates import Covariates, Term
from rcppml_py._depth.training import Training
from rcppml_py._diagnostics.model_selection import ModelSelection
from rcppml_py._diagnostics.results import (
    DispersionDiagnosis,
    NBDiagnostic,
    ScoreTest,
    ZeroInflationDiagnosis,
)
from rcppml_py._io.spz.write_plan import SparseWritten
from rcppml_py._nmf.ranks import RankSearch, RankTable
from rcppml_py._nmf.regularization import Prior
from rcppml_py._nmf.result import Misc
from rcppml_py._nmf.selection import DistributionChoice
from rcppml_py._simulation.blocks import Simulation
from rcppml_py._simulation.counts import CountSimulation
from rcppml_py._simulation.swimmer import Swimmer
from rcppml_py._svd.result import SVDMisc
from rcppml_py._utils.options import options
from rcppml_py._utils.warnings import ConvergenceWarning

_PACKAGE = "rcppml_py"
# Every object that a pickle can reference, by its module and name in release 0.2.1.
_ALIASES: dict[str, dict[str, Any]] = {
    "_named": {"NamedArray": NamedArray, "NamedCsc": NamedCsc, "NamedCsr": NamedCsr, "named": attach_names},
    "_options": {"options": options},
    "_warn": {"ConvergenceWarning": ConvergenceWarning},
    "clustering._consensus": {"Consensus": Consensus},
    "clustering._hierarchy": {"Hierarchy": Hierarchy},
    "clustering._results": {"Bipartition": Bipartition, "Cluster": Cluster, "ClusterTree": ClusterTree},
    "decomposition._model": {"SVDModel": SVDModel},
    "decomposition._parts": {"SVDMisc": SVDMisc},
    "depth._covariates": {"Covariates": Covariates, "Term": Term},
    "depth._model": {"DepthModel": DepthModel},
    "depth._training": {"Training": Training},
    "diagnostics._results": {
        "DispersionDiagnosis": DispersionDiagnosis,
        "NBDiagnostic": NBDiagnostic,
        "ScoreTest": ScoreTest,
        "ZeroInflationDiagnosis": ZeroInflationDiagnosis,
    },
    "diagnostics._workflow": {"ModelSelection": ModelSelection},
    "factorisation._model": {"NMFModel": NMFModel},
    "factorisation._parts": {"Misc": Misc},
    "factorisation._ranks": {"RankSearch": RankSearch, "RankTable": RankTable},
    "factorisation._regularization": {"Prior": Prior},
    "factorisation._selection": {"DistributionChoice": DistributionChoice},
    "factorisation._summaries": {"Matching": Matching},
    "simulation._blocks": {"Simulation": Simulation},
    "simulation._counts": {"CountSimulation": CountSimulation},
    "simulation._swimmer": {"Swimmer": Swimmer},
    "storage._stream": {"StreamedMatrix": StreamedMatrix},
    "streampress._dense": {"DenseWritten": DenseWritten},
    "streampress._info": {"FileInfo": FileInfo},
    "streampress._plan": {"SparseWritten": SparseWritten},
}
PICKLED_OBJECTS = {value.__name__: value for names in _ALIASES.values() for value in names.values()}
PICKLED_OBJECTS |= {"FactorComparison": FactorComparison, "Usage": Usage}
DEFINING_MODULES = {value: value.__module__ for value in PICKLED_OBJECTS.values()}


def register_aliases() -> None:
    for value in PICKLED_OBJECTS.values():
        value.__module__ = _PACKAGE
    for suffix, names in _ALIASES.items():
        module_name = f"{_PACKAGE}.{suffix}"
        for name in (module_name.rpartition(".")[0], module_name):
            sys.modules.setdefault(name, ModuleType(name))
        vars(sys.modules[module_name]).update(names)
