"""Public count tables, read with pandas as features x samples. A test skips a table that is absent."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse


def read_biom(path):
    table = json.loads(path.read_text())
    rows, columns, values = np.transpose(table["data"])
    return sparse.coo_array((values, (rows, columns)), table["shape"]).toarray()


def read_tenx_h5(path):
    with pytest.importorskip("h5py").File(path) as file:
        group = file["matrix"]
        arrays = tuple(group[name][:] for name in ("data", "indices", "indptr"))
        return sparse.csc_array(arrays, group["shape"][:]).toarray()


def read_excel(path):
    pytest.importorskip("openpyxl")
    return pd.read_excel(path, index_col=0).T


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", index_col=0, **options).select_dtypes("number")


def read_htseq(path, **options):
    table = read_tsv(path, **options).dropna(axis="columns")
    return table[~table.index.str.startswith("__")]


READERS = {
    "GSE60450_Lactation-GenewiseCounts.txt.gz": lambda path: read_tsv(path).drop(columns="Length"),
    "Samples_SBS.txt": read_tsv,
    "barentsfish.csv": lambda path: pd.read_csv(path).iloc[:, 5:].T,
    "bryophytes.txt": lambda path: read_tsv(path).T,
    "dune2.xlsx": read_excel,
    "filtered_feature_bc_matrix.h5": read_tenx_h5,
    "grasslands-spe.csv": lambda path: pd.read_csv(path, sep=";", index_col=0, encoding="latin-1").T,
    "hp.abund.txt": read_tsv,
    "htseq_barcodes.tsv": read_htseq,
    "htseq_two_samples.tsv": lambda path: read_htseq(path, header=None),
    "mothur.subsample.shared": lambda path: read_tsv(path).drop(columns="numOtus").T,
    "otu_table.biom": read_biom,
    "pcawg_catalogue.csv": lambda path: pd.read_csv(path).iloc[:, 2:],
    "qiime1_otu_table.txt.gz": lambda path: read_tsv(path, skiprows=1),
    "qiime2_feature-table.tsv": lambda path: read_tsv(path, skiprows=1),
    "seurat_pbmc_raw.txt": read_tsv,
    "tenx_v3_mixed": lambda path: io.mmread(path / "matrix.mtx.gz", spmatrix=False).toarray(),
}


def load_count_table(name):
    path = Path(os.environ.get("RCPPML_DATA", ""), "tables", name)
    if not path.exists():
        pytest.skip(f"tables/{name} is not in the directory that RCPPML_DATA names")
    return np.asarray(READERS[name](path), dtype=np.float64)
