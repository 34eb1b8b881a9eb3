"""Factor graphs: ``python vignettes/factor_graphs.py``."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from page import Page
from scipy.optimize import linear_sum_assignment

import rcppml_py as rml

page = Page("factor_graphs", "Factor graphs")


def measure_recovery(truth: np.ndarray, scores: np.ndarray) -> float:
    correlations = np.corrcoef(truth, scores)[: len(truth), len(truth) :]
    return float(correlations[linear_sum_assignment(correlations, maximize=True)].min())


# %% Two modalities
page.add_text("""
    ## Two modalities

    These cells have four programs. RNA cannot tell the first two apart, and protein cannot tell the last two
    apart. RNA is overdispersed counts at varying depth, and protein has Gaussian noise on a larger scale.
""")
with page.show_source():
    rng = np.random.default_rng(1)
    truth = rng.gamma(0.5, 2, (4, 200))
    rna_means = rng.gamma(0.5, 1, (150, 3))[:, [0, 0, 1, 2]] @ truth * rng.lognormal(0, 0.7, 200)
    rna = rng.poisson(rna_means * rng.gamma(2, 0.5, rna_means.shape))
    protein = rng.normal(rng.gamma(0.5, 50, (20, 3))[:, [0, 1, 2, 2]] @ truth, 30)

    joint = rml.nmf({"rna": rna, "protein": protein}, 4, loss={"rna": "nb"}, seed=1)
    scores = {
        "RNA alone": rml.nmf(rna, 4, loss="nb", seed=1).h,
        "Stacked, squared error": rml.nmf(np.vstack([rna, protein]), 4, seed=1).h,
        "A loss for each": joint.L1.H,
    }
page.add_text("The lowest correlation of a true program with its matched factor:")
recoveries = [measure_recovery(truth, h) for h in scores.values()]
page.add_table(pd.DataFrame({"fit": list(scores), "correlation": recoveries}), ".2f")
page.add_text(
    f"The joint fit estimates the protein's noise sd as {joint.L1.noise_variance['protein'] ** 0.5:.0f}."
)

# %% A batch effect
page.add_text("""
    ## A batch effect

    Here a fold change for each gene is planted in every second cell of real counts. A plain fit spends
    factors on it. `factor_condition` estimates it, and leaves the factors to the cell types.
""")
with page.show_source():
    counts = rml.data("pbmc_mini")
    batch = np.arange(counts.shape[1]) % 2
    effects = rng.normal(0, 0.7, counts.shape[0])
    retained = np.exp(np.minimum(np.outer(effects, 2 * batch - 1), 0))
    thinned = rng.binomial(counts.toarray().astype(int), retained)

    genes = rml.factor_input(thinned, "rna", loss="nb")
    net = rml.factor_net(
        genes, rml.nmf_layer(rml.factor_condition(genes, batch), 5), rml.factor_config(seed=1)
    )
    conditioned, plain = rml.fit(net), rml.nmf(thinned, 5, loss="nb", seed=1)
rows = []
for name, h in (("Plain", plain.h), ("Conditioned", conditioned.L1.H)):
    proportions = (h / h.sum(axis=0)).T
    residuals = batch - proportions @ np.linalg.lstsq(proportions, batch)[0]
    rows.append((name, 1 - residuals.var() / batch.var()))
page.add_table(pd.DataFrame(rows, columns=["fit", "fraction of the batch that the factors explain"]), ".2f")
figure = Figure((4.5, 4), layout="constrained")
ax = figure.subplots()
ax.scatter(effects, conditioned.L1.coefficients["rna"].iloc[:, 0], s=5)
ax.set(xlabel="planted log fold change", ylabel="coefficient")
page.add_figure(figure, "Estimated against planted batch effects")

# %% Two layers
page.add_text("""
    ## Two layers

    An upper layer groups the factors below it. Each row of its `H` is one coarse factor's mixture.
""")
with page.show_source():
    genes = rml.factor_input(counts, "rna", loss="poisson")
    output = genes.pipe(rml.nmf_layer, 6, name="fine").pipe(rml.nmf_layer, 2, name="coarse")
    net = rml.factor_net(genes, output, rml.factor_config(seed=1))
    model = rml.fit(net)
    markers = model.get_model().top_features(3, "specificity")
table = pd.DataFrame(model.coarse.H.T, columns=model.coarse.scores.rownames)
table.insert(0, "fine factor's genes", [", ".join(column) for _, column in markers.items()])
page.add_table(table, ".2f")
figure = Figure((3, 3), layout="constrained")
rml.plot_factor_graph(net, ax=figure.subplots())
page.add_figure(figure, "The graph")
page.write()
