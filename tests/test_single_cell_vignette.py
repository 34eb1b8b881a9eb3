import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import rcppml_py as rml

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not find_spec("scanpy"), reason="scanpy is not installed")
def test_the_vignette_saves_factors_whose_neighbours_share_a_cell_type(anndata, pbmc3k, tmp_path):
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}  # compiling would take longer than the analysis
    subprocess.run([sys.executable, ROOT / "vignettes" / "single_cell.py", tmp_path], env=env, check=True)
    adata = anndata.read_h5ad(tmp_path / "pbmc3k.h5ad")
    assert adata.shape == pbmc3k.shape[::-1]
    assert rml.tl.nmf_model(adata).misc.loss_type == "nb"
    types, links = adata.obs["cell_type"].to_numpy(), adata.obsp["distances"].tocoo()
    assert (types[links.row] == types[links.col]).mean() > 0.7
    assert "single_cell-2.png" in (tmp_path / "single_cell.md").read_text(encoding="utf-8")
