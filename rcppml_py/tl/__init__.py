"""Tools that annotate an AnnData (cells x genes), following scanpy's conventions."""

from rcppml_py.tl._clustering import dclust
from rcppml_py.tl._depth import nb_depth_model
from rcppml_py.tl._input import matrix
from rcppml_py.tl._nmf import nmf, project
from rcppml_py.tl._pca import pca
from rcppml_py.tl._programs import (
    compare_factors,
    compare_usage,
    estimate_usage,
    find_markers,
    find_programs,
    rename_factors,
)
from rcppml_py.tl._stored import nmf_model

__all__ = [
    "compare_factors",
    "compare_usage",
    "dclust",
    "estimate_usage",
    "find_markers",
    "find_programs",
    "matrix",
    "nb_depth_model",
    "nmf",
    "nmf_model",
    "pca",
    "project",
    "rename_factors",
]
