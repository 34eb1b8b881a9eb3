"""From raw counts in an AnnData to factors, neighbors and a saved .h5ad. It needs scanpy.

python vignettes/single_cell.py [output_directory]
"""

import anndata
import numpy as np
import pandas as pd
import scanpy as sc
from matplotlib.figure import Figure
from page import Page
from scipy import sparse

import rcppml_py as rml

page = Page("single_cell", "Single cells with AnnData and scanpy")

counts = rml.data("pbmc3k")
adata = anndata.AnnData(sparse.csr_matrix(counts.T))
adata.obs["cell_type"] = pd.Categorical(counts.attrs["cell_type"])
page.add_text(f"""
    pbmc3k has the UMI counts of {adata.n_vars:,} genes in {adata.n_obs:,} blood cells. This copy has no gene
    names, so genes are numbered. The cell types are used only to evaluate the result.

    ## Depth models and highly variable genes

    The depth model describes each gene by its trend with sequencing depth. The genes whose Pearson residuals
    from a Poisson trend have the highest variance are the most informative about the cells.
""")
with page.show_source():
    rml.tl.nb_depth_model(adata)
    rml.tl.nb_depth_model(adata, slope="offset", alpha=0, residuals="pearson", clip=50, key_added="poisson")
    variances = adata.layers.pop("poisson_residuals").var(axis=0)
    adata.var["highly_variable"] = variances >= np.sort(variances)[-2000]
columns = ["depth_mean_count", "depth_beta1", "depth_alpha", "depth_status"]
page.add_table(adata.var.iloc[np.argsort(-variances)[:5]][columns].reset_index(names="gene"))

page.add_text("## The rank\n\nEach rank is fitted without 10% of the entries, and scored on them.")
with page.show_source():
    variable = rml.tl.matrix(adata, mask_var="highly_variable")
    ranks = rml.nmf(variable, [4, 6, 8, 12, 16], loss="nb", seed=1)

page.add_text("## Negative-binomial factors")
with page.show_source():
    rml.tl.nmf(adata, ranks.best_k, loss="nb")
    model = rml.tl.nmf_model(adata)
page.add_code(model)
figure = Figure((10, 7), layout="constrained")
axes = figure.subplots(2, 2).ravel()
rml.plot_cross_validation(ranks, ax=axes[0])
rml.plot_convergence(model, ax=axes[1])
rml.plot_mean_variance(variable, model, ax=axes[2])
rml.plot_zeros(variable, model, ax=axes[3])
page.add_figure(figure, "The choice of rank, the convergence, and two checks of the noise model")

page.add_text("""
    ## Neighbors and cell types

    A cell's scores add up to about its total count. Their fractions are independent of depth, and the
    square root prevents the largest from dominating the distances.
""")
with page.show_source():
    scores = adata.obsm["X_nmf"]
    adata.obsm["X_fractions"] = np.sqrt(scores / scores.sum(axis=1, keepdims=True))
    sc.pp.neighbors(adata, use_rep="X_fractions", method="gauss")
types, links = adata.obs["cell_type"].cat.codes.to_numpy(), adata.obsp["distances"].tocoo()
agreement, baseline = np.mean(types[links.row] == types[links.col]), np.mean(types[:, None] == types)
page.add_text(f"{agreement:.0%} of neighbors have the same cell type, against {baseline:.0%} of all pairs.")
figure = Figure((13, 4.5), layout="constrained")
axes = figure.subplots(1, 3, width_ratios=(3, 1.5, 3))
rml.plot_factors_by_group(model, adata.obs["cell_type"], ax=axes[0])
rml.plot_top_features(model, 1, by="specificity", ax=axes[1])
rml.biplot(model, (0, 1), "h", adata.obs["cell_type"], ax=axes[2])
page.add_figure(figure, "Factors by cell type, one factor's genes, and the cells on two factors")

page.add_text("## Saving")
with page.show_source():
    anndata.settings.allow_write_nullable_strings = True  # needed under pandas 3
    adata.write_h5ad(page.output_directory / "pbmc3k.h5ad", compression="gzip")
page.add_code(anndata.read_h5ad(page.output_directory / "pbmc3k.h5ad"))
page.write()
