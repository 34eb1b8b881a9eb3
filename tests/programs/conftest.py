import pytest
from planted_programs import simulate_programs

import rcppml_py as rml


@pytest.fixture(scope="session")
def planted():
    return simulate_programs(1, gene_count=400, cell_count=500, depth=1500, marker_count=20, fold_change=7)


@pytest.fixture(scope="session")
def planted_model(planted):
    return rml.find_programs(planted.counts, 8, reps=8)


@pytest.fixture(scope="session")
def pbmc_programs(pbmc_mini):
    return rml.find_programs(pbmc_mini, 5)


@pytest.fixture(scope="session")
def pbmc_markers(pbmc_programs, pbmc_mini):
    return pbmc_programs.find_markers(pbmc_mini)
