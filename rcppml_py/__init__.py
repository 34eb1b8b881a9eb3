"""RcppML for Python: non-negative matrix factorisation under the right noise model."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from rcppml_py import tl
from rcppml_py._api import pickle_aliases as _pickle_aliases
from rcppml_py._api.assessment import assess, classify_embedding, classify_logistic, classify_rf
from rcppml_py._api.clustering import bipartition, consensus_nmf, dclust
from rcppml_py._api.depth import nb_depth_model, scale_by_depth, size_factors
from rcppml_py._api.diagnostics import (
    auto_nmf_distribution,
    diagnose_dispersion,
    diagnose_zero_inflation,
    score_test_distribution,
    select_nmf_model,
)
from rcppml_py._api.factor_graph import cross_validate_graph, fit
from rcppml_py._api.files import load, read_matrix, stream
from rcppml_py._api.gpu import gpu_available, gpu_info, st_free_gpu, st_read_gpu
from rcppml_py._api.graph_nodes import (
    H,
    W,
    factor_add,
    factor_concat,
    factor_condition,
    factor_config,
    factor_input,
    factor_net,
    factor_shared,
    nmf_layer,
    svd_layer,
)
from rcppml_py._api.guided import compute_target, refine
from rcppml_py._api.instruction_set import instruction_set
from rcppml_py._api.legacy import crossValidate, mse, project
from rcppml_py._api.modalities import read_modalities
from rcppml_py._api.models.consensus import Consensus
from rcppml_py._api.models.depth import DepthModel
from rcppml_py._api.models.graph import GraphModel
from rcppml_py._api.models.nmf import NMFModel
from rcppml_py._api.models.svd import SVDModel
from rcppml_py._api.nmf import nmf
from rcppml_py._api.program_analysis import compare_factors, compare_usage, estimate_usage, find_markers
from rcppml_py._api.program_results import FactorComparison, Usage
from rcppml_py._api.programs import find_programs
from rcppml_py._api.projection import nnls, predict
from rcppml_py._api.scoring import evaluate, log_likelihood
from rcppml_py._api.streampress.filter import st_filter_cols, st_filter_rows, st_obs_indices
from rcppml_py._api.streampress.info import st_chunk_ranges, st_info
from rcppml_py._api.streampress.map_chunks import st_map_chunks
from rcppml_py._api.streampress.read import (
    st_read,
    st_read_dense,
    st_read_obs,
    st_read_var,
    st_slice,
    st_slice_cols,
    st_slice_rows,
)
from rcppml_py._api.streampress.write import st_add_transpose, st_write, st_write_list
from rcppml_py._api.streampress.write_dense import st_write_dense
from rcppml_py._api.streampress.writer import st_writer
from rcppml_py._api.summaries import align, bipartiteMatch, cosine, sparsity, summary
from rcppml_py._api.svd import pca, svd
from rcppml_py._api.svd_postprocessing import reconstruct, variance_explained
from rcppml_py._api.training_log import export_log, training_logger
from rcppml_py._clustering.results import ClusterTree
from rcppml_py._data.open import StreamedMatrix
from rcppml_py._data.storage.device import GpuMatrix
from rcppml_py._datasets.files import data_path
from rcppml_py._datasets.load import data
from rcppml_py._guided.training_log import TrainingLogger
from rcppml_py._nmf.ranks import RankTable
from rcppml_py._plotting.clusters import plot_cluster_tree, plot_consensus
from rcppml_py._plotting.depth import plot_depth_gene, plot_depth_parameters
from rcppml_py._plotting.dispersion import plot_mean_variance, plot_zeros
from rcppml_py._plotting.factors import biplot, plot_factors_by_group, plot_top_features
from rcppml_py._plotting.fits import plot_convergence, plot_cross_validation, plot_distributions
from rcppml_py._plotting.graph import plot_factor_graph
from rcppml_py._plotting.programs import plot_comparison, plot_structure, plot_support
from rcppml_py._plotting.scree import plot_scree
from rcppml_py._plotting.training import compare_nmf, plot_sparsity, plot_training_log
from rcppml_py._simulation.blocks import simulateNMF
from rcppml_py._simulation.counts import simulate_counts
from rcppml_py._simulation.swimmer import simulateSwimmer
from rcppml_py._utils.options import options
from rcppml_py._utils.warnings import ConvergenceWarning

__all__ = [
    "ClusterTree",
    "Consensus",
    "ConvergenceWarning",
    "DepthModel",
    "FactorComparison",
    "GpuMatrix",
    "GraphModel",
    "H",
    "NMFModel",
    "RankTable",
    "SVDModel",
    "StreamedMatrix",
    "TrainingLogger",
    "Usage",
    "W",
    "align",
    "assess",
    "auto_nmf_distribution",
    "bipartiteMatch",
    "bipartition",
    "biplot",
    "classify_embedding",
    "classify_logistic",
    "classify_rf",
    "compare_factors",
    "compare_nmf",
    "compare_usage",
    "compute_target",
    "consensus_nmf",
    "cosine",
    "crossValidate",
    "cross_validate_graph",
    "data",
    "data_path",
    "dclust",
    "diagnose_dispersion",
    "diagnose_zero_inflation",
    "estimate_usage",
    "evaluate",
    "export_log",
    "factor_add",
    "factor_concat",
    "factor_condition",
    "factor_config",
    "factor_input",
    "factor_net",
    "factor_shared",
    "find_markers",
    "find_programs",
    "fit",
    "gpu_available",
    "gpu_info",
    "instruction_set",
    "load",
    "log_likelihood",
    "mse",
    "nb_depth_model",
    "nmf",
    "nmf_layer",
    "nnls",
    "options",
    "pca",
    "plot_cluster_tree",
    "plot_comparison",
    "plot_consensus",
    "plot_convergence",
    "plot_cross_validation",
    "plot_depth_gene",
    "plot_depth_parameters",
    "plot_distributions",
    "plot_factor_graph",
    "plot_factors_by_group",
    "plot_mean_variance",
    "plot_scree",
    "plot_sparsity",
    "plot_structure",
    "plot_support",
    "plot_top_features",
    "plot_training_log",
    "plot_zeros",
    "predict",
    "project",
    "read_matrix",
    "read_modalities",
    "reconstruct",
    "refine",
    "scale_by_depth",
    "score_test_distribution",
    "select_nmf_model",
    "simulateNMF",
    "simulateSwimmer",
    "simulate_counts",
    "size_factors",
    "sparsity",
    "st_add_transpose",
    "st_chunk_ranges",
    "st_filter_cols",
    "st_filter_rows",
    "st_free_gpu",
    "st_info",
    "st_map_chunks",
    "st_obs_indices",
    "st_read",
    "st_read_dense",
    "st_read_gpu",
    "st_read_obs",
    "st_read_var",
    "st_slice",
    "st_slice_cols",
    "st_slice_rows",
    "st_write",
    "st_write_dense",
    "st_write_list",
    "st_writer",
    "stream",
    "summary",
    "svd",
    "svd_layer",
    "tl",
    "training_logger",
    "variance_explained",
]

_pickle_aliases.register_aliases()

if not _TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        """Resolves the names in pickles. `rml.sklearn` is imported on first use: it needs scikit-learn."""
        if name in _pickle_aliases.PICKLED_OBJECTS:
            return _pickle_aliases.PICKLED_OBJECTS[name]
        if name != "sklearn":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import importlib

        return importlib.import_module("rcppml_py.sklearn")
