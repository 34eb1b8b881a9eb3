"""Runs cNMF in its separate environment: ``python cnmf_worker.py counts.npz k result.npz``."""

import sys
import tempfile
import time

import anndata
import numpy as np
from cnmf import cNMF
from scipy import sparse

REPLICATE_COUNT, DENSITY_THRESHOLD = 20, 0.5


def main(counts_path: str, k: int, result_path: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        counts = sparse.load_npz(counts_path)
        cells = anndata.AnnData(sparse.csr_matrix(counts.T))
        cells.obs_names = [f"cell{index}" for index in range(cells.n_obs)]
        cells.var_names = [f"gene{index}" for index in range(cells.n_vars)]
        cells.write_h5ad(f"{directory}/counts.h5ad")
        start_time = time.process_time()
        analysis = cNMF(directory, "benchmark")
        analysis.prepare(f"{directory}/counts.h5ad", [k], n_iter=REPLICATE_COUNT, seed=1)
        analysis.factorize()
        analysis.combine()
        analysis.consensus(k, DENSITY_THRESHOLD, show_clustering=False)
        seconds = time.process_time() - start_time
        np.savez(result_path, seconds=seconds, usage=analysis.load_results(k, DENSITY_THRESHOLD)[0])


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])
