"""From raw counts to gene programs, their markers, a structure plot and new cells.

python vignettes/programs.py [output_directory]
"""

from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

page = Page("programs", "Gene programs")
page.add_text("## Programs and markers\n\nThe last 50 of the 283 blood cells are held out as new cells.")
with page.show_source():
    counts = rml.data("pbmc_mini")
    cells, new_cells = counts[:, :-50], counts[:, -50:]
    model = rml.find_programs(cells, range(3, 10))
    markers = model.find_markers(cells).groupby("factor").head(3)
    model = model.rename(markers.groupby("factor")["feature"].agg(" ".join))
page.add_table(markers)

page.add_text("## New cells, and a comparison with one negative-binomial fit")
with page.show_source():
    usage = model.estimate_usage(new_cells)
    comparison = rml.compare_factors(model, rml.nmf(counts, 5, loss="nb", seed=1), "residual")
    figure = Figure((13, 7), layout="constrained")
    axes = figure.subplots(2, 2).ravel()
    rml.plot_support(model, ax=axes[0])
    rml.plot_comparison(comparison, ax=axes[1])
    rml.plot_structure(model, ax=axes[2])
    depth_groups = ["deep" if total > 1000 else "shallow" for total in new_cells.sum(axis=0)]
    rml.plot_structure(usage, depth_groups, ax=axes[3])
page.add_figure(figure, "Support by rank, the comparison, and the usages of the fitted and of the new cells")
page.write()
