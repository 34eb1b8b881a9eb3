"""The effects of the penalties: ``python vignettes/penalties.py``."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from page import Page
from scipy import sparse
from scipy.sparse.csgraph import laplacian

import rcppml_py as rml

page = Page("penalties", "Penalties")
counts = rml.data("pbmc_mini")

# %% Sparser factors
page.add_text("""
    ## Sparser factors

    Each penalty is a pair, for w and for h. L1 on h makes each cell use fewer factors, but increases
    the loss. Under a count loss it has no units.
""")
with page.show_source():
    strengths = 0.0, 0.05, 0.1, 0.3
    fits = {strength: rml.nmf(counts, 6, loss="nb", L1=(0, strength), seed=1) for strength in strengths}
rows = [(strength, (model.h > 0).sum(axis=0).mean(), model.loss) for strength, model in fits.items()]
page.add_table(pd.DataFrame(rows, columns=["L1", "Factors in a cell", "Negative log-likelihood"]), ".6g")

# %% Distinct and bounded factors
page.add_text("""
    ## Distinct and bounded factors

    `angular` reduces the overlap between factors, and `upper_bound` limits the weight of each gene.
""")
rows = []
for options in ({}, {"angular": (0.02, 0)}, {"upper_bound": (0.02, 0)}, {"L2": (0, 0.001)}, {"L21": (5, 0)}):
    model = rml.nmf(counts, 6, seed=1, **options)
    overlap = rml.cosine(model.w)[np.triu_indices(6, 1)].mean()
    rows.append((f"`{options}`" if options else "none", overlap, model.w.max(), model.evaluate(counts)))
page.add_table(pd.DataFrame(rows, columns=["Option", "Mean cosine of w", "Maximum of w", "MSE"]), ".3g")

# %% Smooth factors
page.add_text("""
    ## Smooth factors

    When samples have neighbors, as along a transect, the Laplacian of their graph makes h vary smoothly.
""")
page.add_code(
    'rml.nmf(species_counts, 2, loss="gp", graph_H=laplacian(chain), graph_lambda=(0, 0.02), seed=1)',
    "python",
)
rng = np.random.default_rng(0)
mean = rng.gamma(0.5, size=(30, 2)) @ (1.05 + np.sin(np.arange(100) / 12 + [[0], [2.5]]))
species_counts, chain = rng.poisson(mean), sparse.diags_array([np.ones(99)] * 2, offsets=[-1, 1])
figure = Figure((9, 3), layout="constrained")
for ax, options in zip(
    figure.subplots(1, 2, sharey=True),
    ({}, {"graph_H": laplacian(chain), "graph_lambda": (0, 0.02)}),
    strict=True,
):
    model = rml.nmf(species_counts, 2, loss="gp", seed=1, **options)
    ax.plot(model.h.T)
    error = np.linalg.norm(model.prod() - mean) / np.linalg.norm(mean)
    ax.set(
        title=f"{'With' if options else 'Without'} the graph: error {error:.0%}", xlabel="Site", ylabel="h"
    )
page.add_figure(figure, "Two factors along a transect, without and with a graph penalty")
page.write()
