"""Every vignette runs, and reports its main result. single_cell.py needs scanpy and has a separate test."""

import runpy
import sys

import pytest
from doc_examples import ROOT

import rcppml_py as rml


@pytest.fixture
def subset_pbmc3k(monkeypatch):
    """Replaces pbmc3k with 400 genes x 300 cells: the full analyses take minutes."""
    load_data = rml.data

    def load_subset(name):
        data = load_data(name)
        if name != "pbmc3k":
            return data
        subset = data[:400, :300]
        subset.attrs["cell_type"] = data.attrs["cell_type"][:300]
        return subset

    monkeypatch.setattr(rml, "data", load_subset)


@pytest.mark.usefixtures("subset_pbmc3k")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("quick_start", "NKG7"),
        ("programs", "NKG7"),
        ("nmf_basics", "NKG7"),
        ("penalties", "| `{'upper_bound': (0.02, 0)}` |"),
        ("cross_validation", "`table.best_k` is 5"),
        ("svd", "The true rank is 5, and `k_selected` is 5"),
        ("distributions", "| mse | -11136.2 | 10929 |"),
        ("depth", "At depth 3: mean 9.666, variance 28.35"),
        ("guided", "label leakage: the labels of 1183 of the 1183 samples"),
        ("factor_graphs", "| A loss for each | 0.9"),
        ("clustering", "| log-normalized | default |"),
    ],
)
def test_vignette_prints_result(name, expected, tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "vignettes")
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path)])
    runpy.run_path(str(ROOT / "vignettes" / f"{name}.py"))
    assert expected in capsys.readouterr().out
