"""`consensus_nmf`, against a direct implementation of its definition."""

import itertools

import numpy as np
import pandas as pd
import pytest
import synthetic_data
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import rcppml_py as rml
from rcppml_py import _core
from rcppml_py._clustering import consensus_matrix
from rcppml_py._compat.clustering import RClusteringStrategy

MODES = ["default", "R"]
GROUPS = np.arange(36) % 3
COUNTS = (
    np.random.default_rng(0).poisson(np.where(GROUPS[:, None] == np.arange(45) % 3, 6, 0.3)).astype(float)
)
NOISE = np.random.default_rng(1).random((30, 20))


@pytest.mark.parametrize("method", ["hard", "knn_jaccard"])
@pytest.mark.parametrize(
    "options",
    [{}, {"compat": "R"}, {"loss": "nb"}, {"loss": "gp", "zi": "row"}, {"loss": "tweedie"}, {"loss": "auto"}],
    ids=str,
)
def test_true_groups_are_recovered(method, options):
    result = rml.consensus_nmf(COUNTS, 3, 4, method, seed=1, maxit=20, **options)
    np.testing.assert_array_equal(result.clusters, GROUPS)
    assert result.cophenetic > 0.95


@pytest.mark.parametrize("compat", MODES)
@pytest.mark.parametrize(
    "options", [{"loss": "nb"}, {"mask": COUNTS == 1}, {"mask": "zeros"}, {"test_fraction": 0.1}], ids=list
)
def test_replicates_equal_individual_nmf_fits(compat, options):
    options = options | {"maxit": 5, "compat": compat}
    result = rml.consensus_nmf(sparse.csc_array(COUNTS), 3, 3, "knn_jaccard", seed=7, **options)
    for seed, model in enumerate(result.models, 8):
        np.testing.assert_array_equal(model.w, rml.nmf(sparse.csc_array(COUNTS), 3, seed=seed, **options).w)


def test_precision_promotion_does_not_affect_next_replicate():
    exact = synthetic_data.simulate_means(np.random.default_rng(0), 1, (260, 200), 2)
    result = rml.consensus_nmf(exact, 2, 2, seed=0, maxit=39)  # maxit < 40 disables the alternative start
    np.testing.assert_array_equal(result.models[1].w, rml.nmf(exact, 2, seed=2, maxit=39).w)


@pytest.mark.parametrize("options", [{}, {"mask": COUNTS == 1}, {"compat": "R"}], ids=list)
def test_restarts_load_data_once(options, monkeypatch):
    load_calls, load = [], _core.Backend.load
    monkeypatch.setattr(_core.Backend, "load", lambda *arguments: load_calls.append(1) or load(*arguments))
    rml.consensus_nmf(COUNTS, 3, 5, seed=1, **options)
    assert len(load_calls) == 1


def compute_jaccard(w, knn):
    nonzero_rows, cosines = [row for row in range(len(w)) if w[row].any()], rml.cosine(w.T).round(12)
    neighbors = [set() for _ in w]
    for row in nonzero_rows:
        neighbors[row] = set(
            sorted(set(nonzero_rows) - {row}, key=lambda other: (-cosines[row, other], other))[:knn]
        )
    return np.maximum(
        [[len(a & b) / max(len(a | b), 1) for a in neighbors] for b in neighbors], np.eye(len(w))
    )


@pytest.mark.parametrize("knn", [1, 4, 100])
def test_consensus_matrix_matches_definition_with_ties_and_empty_rows(knn, monkeypatch):
    monkeypatch.setattr(consensus_matrix, "_BLOCK_SIZE", 100)
    rng = np.random.default_rng(knn)
    ws = rng.random((3, 25, 3)) * (rng.random((3, 25, 3)) < 0.4)
    np.testing.assert_allclose(
        consensus_matrix.compute_knn_jaccard(ws, knn), np.mean([compute_jaccard(w, knn) for w in ws], 0)
    )
    is_same_factor = [w.argmax(axis=1)[:, None] == w.argmax(axis=1) for w in ws]
    np.testing.assert_array_equal(
        consensus_matrix.compute_cooccurrence([*ws] * 100), np.mean(is_same_factor, axis=0)
    )


@pytest.mark.parametrize("compat", MODES)
def test_empty_rows_have_no_neighbors(compat):
    data = np.vstack([np.zeros((2, 45)), COUNTS])
    result = rml.consensus_nmf(data, 3, 3, "knn_jaccard", seed=1, compat=compat)
    np.testing.assert_array_equal(result.consensus[:2], np.eye(38)[:2])


@pytest.mark.parametrize("seed", range(20))
def test_compat_linkage_breaks_ties_by_lowest_index_pair(seed):
    distances = np.random.default_rng(seed).integers(0, 2 + seed % 7, 14 * 13 // 2) / 10
    distance_matrix, groups, expected = squareform(distances), {row: (row, 1) for row in range(14)}, []
    while len(groups) > 1:
        height, i, j = min(
            (distance_matrix[i, j], i, j) for i, j in itertools.combinations(sorted(groups), 2)
        )
        (first, ni), (second, nj) = groups[i], groups.pop(j)
        distance_matrix[i] = distance_matrix[:, i] = (ni * distance_matrix[i] + nj * distance_matrix[j]) / (
            ni + nj
        )
        groups[i] = 14 + len(expected), ni + nj
        expected.append([*sorted((first, second)), height, ni + nj])
    np.testing.assert_array_equal(RClusteringStrategy().compute_linkage(distances), expected)


@pytest.mark.parametrize("compat", MODES)
def test_hierarchy_matches_scipy(compat):
    result = rml.consensus_nmf(NOISE, 4, 6, "knn_jaccard", 7, seed=1, compat=compat)
    tree, distances = result.hclust, squareform(1 - result.consensus)
    assert result.cophenetic == pytest.approx(hierarchy.cophenet(tree.linkage, distances)[0])
    assert tree.order.tolist() == hierarchy.dendrogram(tree.linkage, no_plot=True)["leaves"]
    flat = hierarchy.fcluster(tree.linkage, 4, "maxclust")
    np.testing.assert_array_equal(result.clusters, pd.factorize(flat)[0])
    assert (tree.merge[:, 0] < tree.merge[:, 1]).all()
    assert (result.k, result.reps, result.method, result.knn, tree.method) == (
        4,
        6,
        "knn_jaccard",
        7,
        "average",
    )


def test_cut_returns_k_clusters_with_tied_merges():
    tree = rml.consensus_nmf(COUNTS, 3, 2, seed=1).hclust
    assert [len(set(tree.cut(k))) for k in (1, 2, 5, 36)] == [1, 2, 5, 36]


def test_constant_consensus_has_nan_cophenetic_correlation():
    with pytest.warns(UserWarning, match="cophenetic correlation is NaN"):
        assert np.isnan(rml.consensus_nmf(COUNTS, 1, 2).cophenetic)


def test_summary_names_and_progress(capsys):
    frame = pd.DataFrame(COUNTS, [f"g{row}" for row in range(36)])
    result = rml.consensus_nmf(frame, 3, 5, seed=1, verbose=True)
    assert "fit 5 of 5" in capsys.readouterr().out
    assert result.clusters.index.tolist() == list(result.consensus.colnames) == frame.index.tolist()
    assert rml.summary(result) is result
    assert [line.strip() for line in capsys.readouterr().out.splitlines()] == [
        *("Consensus NMF Results", "=" * 21, "Rank (k): 3", "Replicates: 5", "Rows: 36"),
        *("Cophenetic correlation: 1", "", "Cluster sizes:", "0: 12", "1: 12", "2: 12", ""),
        *("Consensus summary:", "Min: 0", "Median: 0", "Mean: 0.314", "Max: 1"),
    ]
    assert result.knn is None


def test_oversized_consensus_matrix_raises_before_fitting(monkeypatch):
    monkeypatch.setattr("rcppml_py._api.clustering.run_restarts", lambda *_: pytest.fail("a fit was started"))
    with pytest.raises(MemoryError, match=r"2000000 rows takes 32,000 GB"):
        rml.consensus_nmf(sparse.eye_array(2_000_000, 3, format="csc"), 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 37}, "at least 37 rows"),
        ({"k": [2, 3]}, "k must be a number"),
        ({"reps": 0}, "reps must be"),
        ({"method": "soft"}, "method must be"),
        ({"knn": 0}, "knn must be"),
        ({"seed": [1, 2]}, "seed must be"),
        ({"w_init": np.ones((36, 3))}, "same start"),
        ({"maxiter": 3}, "no argument maxiter"),
    ],
)
def test_invalid_options_raise(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rml.consensus_nmf(COUNTS, **{"k": 3} | options)
