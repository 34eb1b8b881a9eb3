"""A first factorization: ``python vignettes/nmf_basics.py``."""

import numpy as np
from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

page = Page("nmf_basics", "NMF basics")

# %% Simulated factors
page.add_text("""
    ## Simulated factors

    `nmf` approximates a matrix of features by samples as `w @ diag(d) @ h`. Each column of w and each
    row of h sums to 1, so d is the total that each factor explains.
""")
with page.show_source():
    truth = rml.simulateNMF(120, 80, k=4, noise=0.5, seed=1)
    model = rml.nmf(truth.A, 4, seed=1)
page.add_code(model)
aligned = rml.align(model, rml.NMFModel(truth.w, np.ones(4), truth.h))
cosines = np.diag(rml.cosine(aligned.w, truth.w))
page.add_text(f"After `align` reorders the factors, their cosines with the truth are {cosines.round(3)}.")
figure = Figure((9, 3.2), layout="constrained")
for ax, title, matrix in zip(
    figure.subplots(1, 3), ("Data", "Fit", "Truth"), (truth.A, model.prod(), truth.w @ truth.h), strict=True
):
    ax.imshow(matrix, aspect="auto", vmin=0, vmax=truth.A.max(), cmap="Greys")
    ax.set(title=title, xlabel="Sample", ylabel="Feature")
page.add_figure(figure, "The data, the fit and the true mean")

# %% Real counts
page.add_text("## Real counts\n\nCounts need a count loss. The model retains the names of the data.")
with page.show_source():
    counts = rml.data("pbmc_mini")
    model = rml.nmf(counts[:, :200], 4, loss="nb", seed=[1, 2, 3])
    markers = model.top_features(6, by="specificity")
page.add_table(markers)
page.add_text("A fit finds a local optimum, so the best of several seeds was selected:")
page.add_table(model.all_inits, ".1f")

# %% New samples
page.add_text(
    "## New samples\n\n`predict` scores other cells on the same factors, under the same noise model."
)
with page.show_source():
    scores = model.predict(counts[:, 200:]).h_frame().mul(model.d, axis=0)
page.add_text("Multiplied by d, a score is the number of the cell's counts that the factor explains:")
page.add_table(scores.T.head().rename_axis("cell").reset_index(), ".0f")
page.write()
