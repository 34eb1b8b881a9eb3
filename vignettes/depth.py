"""Counts against sequencing depth: small examples with known parameters, then every gene of pbmc3k.

python vignettes/depth.py [output_directory]
"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from page import Page

import rcppml_py as rml

page = Page("depth", "Counts against sequencing depth")

page.add_text("## A mean and a variance from known parameters")
gene = rml.DepthModel(beta0=np.log(5), beta1=0.6, alpha=0.2)
page.add_text(f"At depth 3: mean {gene.mean(3).item():.3f}, variance {gene.variance(3).item():.2f}")

page.add_text("## Three cells around a proportional trend")
proportional = rml.DepthModel(beta0=np.log(4), beta1=1, alpha=0)
depths, observed = [1, 2, 4], [3, 11, 13]
fitted, residuals = proportional.mean(depths)[0], proportional.residuals(observed, depths)[0]
page.add_table(pd.DataFrame({"depth": depths, "count": observed, "fitted": fitted, "residual": residuals}))

page.add_text("## A slope below 1")
shallow, deep = rml.DepthModel(beta0=0, beta1=0.8, alpha=0).mean([1, 2])[0]
page.add_text(f"With slope 0.8, twice the depth gives {deep / shallow:.3f} times the mean")

page.add_text("## Exercises")
shallow, deep = proportional.mean([1, 3])[0]
page.add_text(f"1. With slope 1, three times the depth gives {deep / shallow:g} times the mean")
variance = rml.DepthModel(beta0=np.log(6), beta1=1, alpha=0.1).variance(1).item()
page.add_text(f"2. Mean 6 and alpha 0.1 give variance {variance:g}")
residual = proportional.residuals([8], 3).item()
page.add_text(f"3. A count of 8 against a mean of 12 has residual {residual:g}, of unknown cause")
estimated, offset = (rml.nb_depth_model(observed, depths, slope).beta1[0] for slope in ("estimate", "offset"))
page.add_text(f"4. The three cells' slope is {estimated:.3f} when estimated; an offset assumes {offset:g}")

page.add_text("## Every gene of pbmc3k")
counts = rml.data("pbmc3k")
cells = pd.DataFrame({"type": counts.attrs["cell_type"]})
model = rml.nb_depth_model(counts)
page.add_table(model.table["status"].value_counts().reset_index(name="genes"))
page.add_text(f"{np.sum((model.alpha == 0) & model.converged)} genes vary no more than Poisson counts would")
page.add_table(model.table.nlargest(5, "mean_count").reset_index())

figure = Figure((11, 4), layout="constrained")
left, right = figure.subplots(1, 2)
rml.plot_depth_parameters(model, "beta1", ax=left)
rml.plot_depth_parameters(model, "alpha", ax=right)
page.add_figure(figure, "Each gene's slope and dispersion against its mean count")

page.add_text("## Cell types differ in depth, which confounds the depth effect")
adjusted = rml.nb_depth_model(counts, covariates=cells)
for name, fit in ("Depth alone", model), ("With cell type", adjusted):
    slopes, curvatures = fit.test_slope(counts), fit.test_curvature(counts)
    page.add_text(
        f"{name}, at FDR 5%: {sum(slopes.fdr < 0.05)} slopes are not 1, "
        f"{sum(curvatures.fdr < 0.05)} trends are nonlinear"
    )

common = np.flatnonzero(model.mean_count > 1)
confounded = int(common[np.abs(model.beta1 - adjusted.beta1)[common].argmax()])
figure = Figure((13, 4.5), layout="constrained")
for ax, fit in zip(figure.subplots(1, 2), (model, adjusted), strict=True):
    rml.plot_depth_gene(fit, counts, confounded, groups=cells["type"], ax=ax)
page.add_figure(figure, "One gene, fitted without and with the cell types")

page.add_text("## Correlation with depth after scaling, and in the residuals")
for name, values in (
    ("Counts", counts[common, :].toarray()),
    ("Scaled counts", rml.scale_by_depth(counts)[common, :].toarray()),
    ("Pearson residuals", model.residuals(counts, type="pearson", genes=common)),
):
    correlations = np.corrcoef(np.log(model.depth), values)[0, 1:]
    page.add_text(f"{name}: median |correlation| with log depth {np.median(np.abs(correlations)):.3f}")
page.write()
