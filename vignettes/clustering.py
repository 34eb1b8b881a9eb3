"""Divisive and consensus clustering of blood cells: ``python vignettes/clustering.py``."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

page = Page("clustering", "Clustering")

# %% Divisive clustering
page.add_text("""
    ## Divisive clustering

    pbmc3k has the counts of 13,714 genes in 2,638 blood cells. Its cell types are used only to
    evaluate the result. `dclust` splits the cells recursively while both children have at least
    `min_samples`. It minimizes squared error, so the counts are first depth-normalized and log-transformed.
""")
with page.show_source():
    counts = rml.data("pbmc3k")
    types = pd.Series(np.asarray(counts.attrs["cell_type"], str))
    log_counts = (counts * (1e4 / counts.sum(axis=0))).log1p()
    tree = rml.dclust(log_counts, min_samples=100)
figure = Figure((9, 5.5), layout="constrained")
rml.plot_cluster_tree(tree, types, ax=figure.subplots())
page.add_figure(figure, "The tree of splits, and the cell types in each leaf")
page.add_text("Each split is labeled with its `dist`, which is 0 for identical children and at most 1.")


# %% Against the cell types
def compute_purity(tree: rml.ClusterTree) -> float:
    return float(pd.crosstab(tree.labels, types).max(axis=1).sum() / len(types))


page.add_text("""
    ## Against the cell types

    Purity is the fraction of cells that have the most frequent type of their cluster. It increases with
    the number of clusters. R retains the assignments of the factorization, while the default reassigns
    cells to the nearer center.
""")
trees = {
    (name, mode): rml.dclust(data, 100, compat=mode)
    for name, data in {"raw counts": counts, "log-normalized": log_counts}.items()
    for mode in ("R", "default")
}
rows = [(*key, len(result), compute_purity(result)) for key, result in trees.items()]
page.add_table(pd.DataFrame(rows, columns=["Data", "Mode", "Clusters", "Purity"]), ".2f")
page.add_text("Types with fewer than 100 cells cannot form a separate cluster:")
page.add_table(pd.crosstab(tree.labels, types).reset_index())

# %% Consensus
page.add_text("""
    ## Consensus

    `consensus_nmf` fits from many starts and counts how often two **rows** have the same dominant
    factor, so the cells are passed as rows. Sharp blocks, and a cophenetic correlation near 1, indicate a
    rank at which the starts agree.
""")
with page.show_source():
    cells = log_counts.T.tocsr()[::4]
    results = [rml.consensus_nmf(cells, k, reps=10, seed=1) for k in (4, 8)]
figure = Figure((10, 4), layout="constrained")
for ax, result in zip(figure.subplots(1, 2), results, strict=True):
    rml.plot_consensus(result, ax=ax)
page.add_figure(figure, "The consensus of a quarter of the cells at two ranks")
page.add_code(results[0])
page.add_table(
    pd.crosstab(pd.Series(results[0].clusters, name="cluster"), types[::4].to_numpy()).reset_index()
)
page.write()
