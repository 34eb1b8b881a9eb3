"""SVD and PCA: ``python vignettes/svd.py``."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from page import Page
from scipy import sparse

import rcppml_py as rml

page = Page("svd", "SVD and PCA")

# %% Principal components
page.add_text("""
    ## Principal components of sparse counts

    `pca` centers each gene without making the matrix dense. The counts are first depth-normalized and
    log-transformed; otherwise the first component would reflect depth.
""")
with page.show_source():
    counts = rml.data("pbmc_mini")
    log_counts = sparse.csc_array(sparse.csc_array(counts) / rml.size_factors(counts)).log1p()
    model = rml.pca(log_counts, 15)
    scores = model.v * model.d
page.add_code(model)
figure = Figure((9, 3.5), layout="constrained")
left, right = figure.subplots(1, 2)
rml.plot_scree(model, ax=left)
points = right.scatter(*scores[:, :2].T, c=log_counts[[list(counts.rownames).index("LYZ")]].toarray(), s=12)
right.set(xlabel="PC1", ylabel="PC2")
figure.colorbar(points, label="LYZ")
page.add_figure(figure, "The scree plot, and the cells on the first two components")

# %% Sparse loadings
page.add_text("""
    ## Sparse loadings

    An ordinary component has a loading on every gene. `L1` on u sets many to 0, while v stays orthonormal.
""")
with page.show_source():
    sparse_pca = rml.pca(log_counts, 4, L1=(8, 0))
genes = np.array(counts.rownames)
page.add_table(
    pd.DataFrame(
        {
            "component": sparse_pca.factor_names,
            "genes": (sparse_pca.u != 0).sum(axis=0),
            "variance explained": sparse_pca.variance_explained(),
            "without L1": model.variance_explained()[:4],
            "largest loadings": [
                ", ".join(genes[np.argsort(-np.abs(column))[:5]]) for column in sparse_pca.u.T
            ],
        }
    ),
    ".3f",
)

# %% The rank
page.add_text(
    '## Choosing the rank\n\n`k="auto"` holds out some entries, and selects the rank that predicts them.'
)
with page.show_source():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(200, 5)) @ rng.normal(size=(5, 150))
    noisy = truth + rng.normal(0, 0.5, truth.shape)
    selected = rml.svd(noisy, "auto")
page.add_text(f"The true rank is 5, and `k_selected` is {selected.k_selected}.")
figure = Figure((5, 3), layout="constrained")
rml.plot_scree(selected, "test_loss", ax=figure.subplots())
page.add_figure(figure, "The test loss at each rank")

# %% Outliers
page.add_text("""
    ## Outliers

    2% of the entries are now set to 40. If their indices are known they can be masked; otherwise `robust`
    down-weights them.
""")
with page.show_source():
    is_outlier = rng.random(truth.shape) < 0.02
    corrupted = np.where(is_outlier, 40, noisy)
    fits = {
        "unweighted": rml.svd(corrupted, 5),
        "masked": rml.svd(corrupted, 5, mask=is_outlier),
        "robust": rml.svd(corrupted, 5, robust=True),
    }
errors = [np.linalg.norm(fit.reconstruct() - truth) / np.linalg.norm(truth) for fit in fits.values()]
page.add_table(pd.DataFrame({"fit": list(fits), "relative error": errors}), ".3f")
page.write()
