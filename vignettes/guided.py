"""Guided NMF of bird surveys, and how to assess it without label leakage: ``python vignettes/guided.py``."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

page = Page("guided", "Guided NMF and assessment")

# %% The unguided model
page.add_text("""
    ## The unguided model

    `hawaiibirds` has the frequencies of 183 bird species at 1,183 sites. Do eight communities, fitted without
    any label, identify a site's island? Only the islands with at least 20 sites are scored.
""")
with page.show_source():
    birds = rml.data("hawaiibirds")
    island = birds.attrs["metadata_h"]["island"]
    island = island.where(island.groupby(island).transform("size") >= 20)
    model = rml.nmf(birds, 8, seed=42)
    result = rml.classify_logistic(model.h.T, island, seed=1)
page.add_table(result.per_class, ".2f")

# %% Guidance
page.add_text("""
    ## Guidance

    `refine` moves the scores of a fitted model toward each site's island, and `compute_target` guides a new
    fit. The labels of every second site are withheld, so that those sites can test the result.
""")
with page.show_source():
    is_withheld = np.arange(len(island)) % 2 == 1
    training_labels = island.mask(is_withheld)
    target = rml.compute_target(model, training_labels)
    models = {
        "unguided": model,
        "refined": rml.refine(model, birds, training_labels, lambda_=0.5, cycles=3),
        "targeted": rml.nmf(birds, 8, seed=model.w, target_H=target, target_lambda=(0, 0.1)),
    }


def score_sites(x: rml.NMFModel, is_selected: np.ndarray) -> tuple[float, float]:
    """The metrics of the selected sites that have a label. A matrix has no record of guided samples."""
    is_selected = is_selected & island.notna().to_numpy()
    embedding, labels = (x.h.T * x.d)[is_selected], island[is_selected].to_numpy()
    metrics = rml.assess(embedding, labels, metrics=["nmi", "classification"], classifiers="knn").metrics
    return metrics["accuracy_knn"], metrics["nmi"]


rows = [
    (name, x.loss / model.loss, *score_sites(x, ~is_withheld), *score_sites(x, is_withheld))
    for name, x in models.items()
]
columns = [
    "Model",
    "Relative error",
    "Accuracy, labelled",
    "NMI, labelled",
    "Accuracy, withheld",
    "NMI, withheld",
]
page.add_table(pd.DataFrame(rows, columns=columns), ".2f")
page.add_text("""
    The labelled sites separate almost perfectly, because their scores contain their labels. The withheld
    sites show what a new site would gain, which here is little.
""")
figure = Figure((11, 3.2), layout="constrained")
axes = figure.subplots(1, 3)
rml.compare_nmf(model, models["targeted"], labels=["unguided", "targeted"], ax=axes[0])
rml.compare_nmf(*models.values(), labels=list(models), metric="sparsity", ax=axes[1])
rml.plot_sparsity(models["refined"], ax=axes[2])
page.add_figure(
    figure, "The losses of the two fits, the sparsity of the models, and that of the refined factors"
)

# %% Label leakage
page.add_text("""
    ## Label leakage

    With four random classes, the true accuracy is 0.25. `assess` of a model scores only the sites whose
    labels were withheld, and raises an error if there are none.
""")
with page.show_source():
    random_labels = pd.Series(np.random.default_rng(0).integers(4, size=len(island)))
    fully_guided = rml.refine(model, labels=random_labels)
    embeddings = {
        "All labels used; passed as a matrix": fully_guided.h.T,
        "Half withheld; passed as a model": rml.refine(model, labels=random_labels.mask(is_withheld)),
    }
    results = {
        name: rml.assess(x, random_labels, metrics="classification", classifiers="knn")
        for name, x in embeddings.items()
    }
rows = [(name, result.params.n_samples, result.metrics["accuracy_knn"]) for name, result in results.items()]
page.add_table(pd.DataFrame(rows, columns=["Embedding", "Sites scored", "Accuracy"]), ".2f")
try:
    rml.assess(fully_guided, random_labels)
except ValueError as error:
    page.add_text(f"> ValueError: {error}")
page.write()
