"""The cases of `comparisons.run_all` without a baseline library, on the medium matrix, with k = 7."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.figure import Figure
from scipy import io, sparse
from support.cases import Case, get_matrix
from support.comparisons import Comparison

import rcppml_py as rml

GROUPS = np.arange(2000) % 9


@cache
def prepare_inputs(directory: Path) -> SimpleNamespace:
    data, path = get_matrix("medium"), directory / "medium.spz"
    obs, var = (pd.DataFrame({"x": np.arange(length)}) for length in data.shape)
    rml.st_write(data, path, obs=obs, var=var)
    rml.st_write_dense(get_matrix("dense"), directory / "dense.spz")
    io.mmwrite(directory / "medium.mtx", data)
    (model := rml.nmf(data, 7, loss="gp", seed=1)).save(directory / "model.npz")
    rml.tl.nmf(adata := AnnData(sparse.csr_matrix(data.T)), 7, seed=1)
    return SimpleNamespace(
        data=data,
        directory=directory,
        path=path,
        output_path=directory / "output.spz",
        model=model,
        adata=adata,
        pca=rml.pca(data, 7),
        depth=rml.nb_depth_model(data),
        ranks=rml.nmf(data, [4, 7], seed=1, maxit=3),
        choice=rml.auto_nmf_distribution(data, 7, seed=1, maxit=3),
        tree=rml.dclust(data, 100),
        consensus=rml.consensus_nmf(data[:300], 7, 3, seed=1),
    )


def draw_plots(inputs: SimpleNamespace) -> None:
    """Builds the axes without rendering them."""
    for plot, *arguments in [
        (rml.biplot, inputs.model),
        (rml.plot_cluster_tree, inputs.tree),
        (rml.plot_consensus, inputs.consensus),
        (rml.plot_convergence, inputs.model),
        (rml.plot_cross_validation, inputs.ranks),
        (rml.plot_depth_gene, inputs.depth, inputs.data, 0),
        (rml.plot_depth_parameters, inputs.depth),
        (rml.plot_distributions, inputs.choice),
        (rml.plot_factors_by_group, inputs.model, GROUPS),
        (rml.plot_mean_variance, inputs.data, inputs.model),
        (rml.plot_scree, inputs.pca),
        (rml.plot_top_features, inputs.model),
        (rml.plot_zeros, inputs.data, inputs.model),
    ]:
        plot(*arguments, ax=Figure().subplots())


def write_in_blocks(inputs: SimpleNamespace) -> None:
    with rml.st_writer(inputs.output_path, include_transpose=False) as writer:
        for first in range(0, 2000, 500):
            writer.write(inputs.data[:, first : first + 500])
    rml.st_add_transpose(inputs.output_path, verbose=False)


CALLS: dict[str, Callable[[SimpleNamespace], object]] = {
    "`nmf`, three ranks": lambda inputs: rml.nmf(inputs.data, [4, 7, 10], seed=1),
    "`crossValidate`, the same": lambda inputs: rml.crossValidate(inputs.data, [4, 7, 10], reps=1, seed=1),
    "`auto_nmf_distribution`": lambda inputs: rml.auto_nmf_distribution(inputs.data, 7, seed=1, maxit=10),
    "`select_nmf_model`": lambda inputs: rml.select_nmf_model(inputs.data, 7, seed=1, maxit=10),
    "`score_test_distribution`": lambda inputs: rml.score_test_distribution(inputs.data, inputs.model),
    "`diagnose_dispersion`": lambda inputs: rml.diagnose_dispersion(inputs.data, inputs.model),
    "`diagnose_zero_inflation`": lambda inputs: rml.diagnose_zero_inflation(inputs.data, inputs.model),
    "`size_factors`": lambda inputs: rml.size_factors(inputs.data, "median_ratio"),
    "`align`, `bipartiteMatch`, `sparsity`, `summary`": lambda inputs: (
        rml.align(inputs.model, inputs.model),
        rml.bipartiteMatch(inputs.model.w[:7]),
        rml.sparsity(inputs.model),
        rml.summary(inputs.model, GROUPS),
    ),
    "`reconstruct`, `variance_explained`, `predict` of a PCA": lambda inputs: (
        rml.reconstruct(inputs.pca),
        rml.variance_explained(inputs.pca),
        rml.predict(inputs.pca, inputs.data),
    ),
    "`tl.dclust`": lambda inputs: rml.tl.dclust(inputs.adata, 100),
    "`tl.nb_depth_model`": lambda inputs: rml.tl.nb_depth_model(inputs.adata),
    "`tl.project`": lambda inputs: rml.tl.project(inputs.adata, inputs.adata, key_added="projected"),
    "`tl.matrix`, `tl.nmf_model`": lambda inputs: (
        rml.tl.matrix(inputs.adata),
        rml.tl.nmf_model(inputs.adata),
    ),
    "`sklearn.DepthResiduals`": lambda inputs: rml.sklearn.DepthResiduals().fit_transform(inputs.adata.X),
    "`biplot` and the twelve `plot_*`": draw_plots,
    "`simulate_counts`, `simulateNMF`, `simulateSwimmer`": lambda _: (
        rml.simulate_counts(1000, 500, 7, seed=1),
        rml.simulateNMF(1000, 500, 7, seed=1),
        rml.simulateSwimmer(seed=1),
    ),
    "`data`, `data_path`, pbmc_mini": lambda _: (rml.data("pbmc_mini"), rml.data_path("pbmc_mini")),
    "`load`": lambda inputs: rml.load(inputs.directory / "model.npz"),
    "`read_matrix`, .mtx": lambda inputs: rml.read_matrix(inputs.directory / "medium.mtx"),
    "`stream`": lambda inputs: rml.stream(inputs.path),
    "`st_info`, `st_chunk_ranges`, `st_read_obs`, `st_read_var`": lambda inputs: [
        read(inputs.path) for read in (rml.st_info, rml.st_chunk_ranges, rml.st_read_obs, rml.st_read_var)
    ],
    "`st_slice`, `st_slice_rows`, `st_slice_cols`, a tenth": lambda inputs: (
        rml.st_slice(inputs.path, slice(500), slice(200)),
        rml.st_slice_rows(inputs.path, slice(500)),
        rml.st_slice_cols(inputs.path, slice(200)),
    ),
    "`st_obs_indices`, `st_filter_rows`, `st_filter_cols`": lambda inputs: [
        select(inputs.path, "x < 200")
        for select in (rml.st_obs_indices, rml.st_filter_rows, rml.st_filter_cols)
    ],
    "`st_map_chunks`": lambda inputs: rml.st_map_chunks(inputs.path, lambda chunk, *_: chunk.nnz),
    "`st_write_list`, two copies": lambda inputs: rml.st_write_list(
        [inputs.data, inputs.data], inputs.output_path
    ),
    "`st_writer`, then `st_add_transpose`": write_in_blocks,
    "`st_write_dense`, dense": lambda inputs: rml.st_write_dense(get_matrix("dense"), inputs.output_path),
    "`st_read_dense`, dense": lambda inputs: rml.st_read_dense(inputs.directory / "dense.spz"),
}


def get_standalone_cases(directory: Path) -> dict[str, Case]:
    def run_case(call: Callable[[Any], object]) -> Iterator[Comparison]:
        yield Comparison(partial(call, prepare_inputs(directory)))

    return {name: partial(run_case, call) for name, call in CALLS.items()}
