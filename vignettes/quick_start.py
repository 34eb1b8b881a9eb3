"""The gene programs of 283 blood cells, and the genes that mark each."""

import rcppml_py as rml

counts = rml.data("pbmc_mini")
model = rml.find_programs(counts, 5)
print(model, end="\n\n")
for factor, markers in model.find_markers(counts).groupby("factor"):
    print(f"{factor}:", *markers["feature"].head(8))
