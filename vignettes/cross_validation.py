"""Choosing the rank: ``python vignettes/cross_validation.py``."""

from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

page = Page("cross_validation", "Choosing the rank")

# %% A list of ranks
page.add_text("""
    ## A list of ranks

    More factors always fit the data better. So 10% of the entries are held out, and each rank is scored
    by how well it predicts them. These counts were simulated from five factors.
""")
with page.show_source():
    truth = rml.simulate_counts(200, 150, 5, mean=5, theta=4, seed=1)
    table = rml.nmf(truth.A, range(3, 8), loss="nb", cv_seed=[1, 2])
page.add_text(f"`table.best_k` is {table.best_k}, and `table.by_rank` summarizes the two hold-outs:")
page.add_table(table.by_rank.reset_index(), ".4f")
figure = Figure((6, 3.5), layout="constrained")
rml.plot_cross_validation(table, ax=figure.subplots())
page.add_figure(figure, "Training and held-out loss against rank")

# %% Automatic selection
page.add_text(
    '## Automatic selection\n\n`k="auto"` increments the rank while the test loss decreases, then refits.'
)
with page.show_source():
    model = rml.nmf(rml.data("pbmc_mini"), "auto", loss="nb", seed=1)
page.add_code(model)
page.add_table(model.rank_search.table[["k", "train_mse", "test_mse", "rank_loss", "best_iter"]], ".4f")
page.add_text("""
    On real data the curve is usually flat around its minimum, and any rank on the flat part is defensible.
    The best rank for prediction can also be below the true one, when a factor is too weak to estimate.
""")
page.write()
