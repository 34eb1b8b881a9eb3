"""R's published tables beside the default's: ``python vignettes/distributions.py``."""

import warnings
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

MODES = {"R": '`compat="R"`, as R published it', "default": "By default"}

page = Page("distributions", "Choosing a noise model")
page.add_text("""
    Squared error treats every entry as equally noisy, and counts are not: their variance grows with their
    mean. This page runs the analysis of RcppML's distributions vignette twice. With `compat="R"` it gives
    the tables that R published, and by default it gives the corrected ones.
""")
birds, counts = rml.data("hawaiibirds"), rml.data("pbmc3k")


def add_comparison_table(results: dict[str, Any], fields: dict[str, str]) -> None:
    columns = {MODES[mode]: [result[field] for field in fields.values()] for mode, result in results.items()}
    page.add_table(pd.DataFrame({"": list(fields), **columns}, dtype=object))


# %% Which family?
page.add_text("## Which family?")
page.add_code(
    'result = rml.auto_nmf_distribution(birds, k=8, distributions=["mse", "gp", "nb"], seed=42, maxit=30)',
    "python",
)
choices = {}
for mode in MODES:
    with warnings.catch_warnings(action="ignore"):
        choices[mode] = rml.auto_nmf_distribution(
            birds, k=8, distributions=["mse", "gp", "nb"], criterion="bic", seed=42, maxit=30, compat=mode
        )
    page.add_text(f"{MODES[mode]}:")
    page.add_table(choices[mode].comparison, ".1f")
applicable = rml.auto_nmf_distribution(birds, k=8, distributions="auto", seed=42, maxit=30)
page.add_text("""
    They differ because R compares quantities that are not comparable: a Gaussian likelihood, and two count
    losses that omit every zero. The bird data are frequencies, which have no count likelihood, so the
    default does not score gp and nb, and warns. `distributions="auto"` fits the applicable families:
""")
page.add_table(applicable.comparison, ".1f")

figure = Figure((8, 3.2), layout="constrained")
for ax, title, choice in zip(
    figure.subplots(1, 2), ('compat="R"', 'Default, "auto"'), (choices["R"], applicable), strict=True
):
    table = choice.comparison
    ax.bar(
        table["distribution"],
        table["bic"],
        0.6,
        color=["steelblue" if best else "0.7" for best in table["selected"]],
    )
    ax.set(title=title, ylabel="BIC (lower is better)")
page.add_figure(figure, "BIC of each family on the Hawaiian birds")

# %% Where does the dispersion vary?
page.add_text("## Where does the dispersion vary?")
page.add_code("rml.diagnose_dispersion(birds, result.models[result.loss])", "python")
dispersions = {
    mode: rml.diagnose_dispersion(birds, choice.models[choice.loss]) for mode, choice in choices.items()
}
add_comparison_table(
    dispersions,
    {"Recommended mode": "mode", "Global φ": "global_phi", "Row CV": "row_cv", "Col CV": "col_cv"},
)
page.add_text("""
    They differ because R's row CV mostly measures that common birds have larger residuals than rare ones.
    The default first removes the effect of the mean.
""")

# %% How does the variance grow?
page.add_text("## How does the variance grow with the mean?")
page.add_code(
    "rml.score_test_distribution(birds, rml.nmf(birds, k=8, seed=42, tol=1e-3, maxit=30))", "python"
)
for mode in MODES:
    scores = rml.score_test_distribution(birds, rml.nmf(birds, k=8, seed=42, tol=1e-3, maxit=30, compat=mode))
    page.add_text(f"{MODES[mode]}, the best power is {scores.best_power:g} ({scores.best_distribution}):")
    page.add_table(scores.scores, ".5g")
    if scores.note:
        page.add_text(f"{scores.note} Frequencies cannot exceed 1, so their variance decreases near 1.")
page.add_text("""
    They differ because R's statistic tests whether the dispersion equals 1, and so changes with the data's
    units. The default's is the estimated power minus the candidate.
""")

# %% Are there too many zeros?
page.add_text("## Are there too many zeros?")
genes, cells = counts.shape
page.add_text(
    f"pbmc3k has {genes:,} genes and {cells:,} cells, and is {1 - counts.nnz / (genes * cells):.1%} zeros."
)
page.add_code(
    'model = rml.nmf(counts, k=8, loss="gp", seed=42, tol=1e-3, maxit=30)\n'
    "rml.diagnose_zero_inflation(counts, model)",
    "python",
)
settings = {"k": 8, "loss": "gp", "seed": 42, "tol": 1e-3, "maxit": 30}
gp_models = {mode: rml.nmf(counts, compat=mode, **settings) for mode in MODES}
zeros = {mode: rml.diagnose_zero_inflation(counts, model) for mode, model in gp_models.items()}
add_comparison_table(
    zeros, {"Excess zero rate": "excess_zero_rate", "Detected": "has_zi", "Recommended mode": "zi_mode"}
)
totals = {mode: model.d.sum() / counts.sum() for mode, model in gp_models.items()}
page.add_text(f"""
    They differ because R's fit predicts {totals["R"]:.1f} times the observed total (the default's,
    {totals["default"]:.3f} times), and so expects too few zeros. That fit does not converge: R published
    0.2287, and gives anything from 0.22 to 0.23 when its start is changed in the sixth digit.
""")

# %% With and without zero inflation
page.add_text("## With and without zero inflation")
page.add_code(
    'inflated = rml.nmf(counts, k=8, loss="gp", zi="col", seed=42, tol=1e-3, maxit=30)\n'
    'rml.evaluate(inflated, counts, loss="mse")',
    "python",
)
rows = {}
for mode, model in gp_models.items():
    inflated = rml.nmf(counts, zi="col", compat=mode, **settings)
    errors = [rml.evaluate(fit, counts, loss="mse") for fit in (model, inflated)]
    rows[mode] = {"gp": errors[0], "zi": errors[1], "pi": inflated.pi_col.mean()}
add_comparison_table(rows, {"MSE, gp": "gp", 'MSE, gp with `zi="col"`': "zi", "Mean dropout": "pi"})
page.add_text("""
    R printed no table here. They differ because under R's rules the dropout compensates for the inflated
    means, while by default there are almost no excess zeros.
""")

# %% All four steps
page.add_text("## All four steps in one call")
with page.show_source():
    selection = rml.select_nmf_model(rml.data("pbmc_mini"), 5, seed=1)
page.add_code(selection)
page.write()
