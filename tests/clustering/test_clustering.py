"""`bipartition` and `dclust`: agreement with R, recovery of simulated groups, and input formats."""

import pickle

import numpy as np
import pandas as pd
import pytest
import r_reference
from scipy import sparse
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import rcppml_py as rml
from rcppml_py import _core
from rcppml_py._utils.random import draw_splitmix_uniforms

MODES = ["default", "R"]
CALLS = "bipartition", "dclust", "consensus_nmf"
CASES = [
    case["name"] for case in r_reference.load_reference("svd-clustering")["cases"] if case["call"] in CALLS
]


def simulate_groups(seed, groups=4, size=20, rows=40, high=6.0, low=0.6, depth=0.0):
    """Poisson counts in which each group of columns has mean `high` in a distinct set of rows."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat(np.arange(groups), size))
    means = np.where((np.arange(rows) % groups)[:, None] == truth, high, low)
    return rng.poisson(means * rng.lognormal(0, depth, len(truth))).astype(float), truth


def get_leaves(tree):
    return {leaf.id: leaf.samples.tolist() for leaf in tree}


def compute_cosine_distances(data, split):
    """The distances from each sample to its assigned center and to the other center."""
    first, second = (1 - rml.cosine(data, center) for center in (split.center1, split.center2))
    return np.where(split.v > 0, first, second), np.where(split.v > 0, second, first)


@pytest.mark.parametrize("case", CASES)
def test_clustering_matches_r_reference(case):
    r_reference.assert_case_matches("svd-clustering", case)


def fit_rank_two(data, seed, nonneg):
    """Reference implementation of `v` by rank-2 alternating least squares."""

    def solve_factor(fixed, data):
        x = np.maximum(np.linalg.solve(fixed @ fixed.T, fixed @ data), 0 if nonneg else -np.inf)
        return x / x.sum(axis=1, keepdims=True), x.sum(axis=1)

    w = draw_splitmix_uniforms(seed, 2 * len(data)).reshape(2, -1)
    for _ in range(100):
        h, previous = solve_factor(w, data)[0], w
        w, d = solve_factor(h, data.T)
        if 1 - np.corrcoef(w.ravel(), previous.ravel())[0, 1] <= 1e-5:
            break
    return (h[0] - h[1]) * (1 if d[0] > d[1] else -1)


@pytest.mark.parametrize("name", _core.instruction_sets())
@pytest.mark.parametrize("nonneg", [True, False])
def test_every_instruction_set_matches_reference_als(name, nonneg, use_instruction_set):
    use_instruction_set(name)
    # Dense and sparse, with integer and non-integer values. The last two have several partitions.
    for low, factor, size in [(3, 1, 9), (0.1, 1.1, 9), (3, 1.1, 300), (0.1, 1, 600)]:
        data = simulate_groups(1, 3, size, rows=101, high=low + 2, low=low)[0] * factor
        split = rml.bipartition(data, seed=3, nonneg=nonneg, compat="R")
        np.testing.assert_allclose(split.v, fit_rank_two(data, 3, nonneg), atol=1e-10)
        np.testing.assert_allclose(split.center1, data[:, split.samples1].mean(axis=1))


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"groups": 3},
        {"groups": 8, "rows": 160},
        {"rows": 100, "high": 3, "low": 1},
        {"groups": 6, "size": 40, "rows": 300, "high": 2, "low": 0.3, "depth": 0.7},
    ],
)
def test_true_groups_are_recovered(design):
    for seed in range(10):
        data, truth = simulate_groups(seed, **design)
        tree = rml.dclust(data, design.get("size", 20) * 3 // 4, seed=seed)
        assert sorted(get_leaves(tree).values()) == sorted(
            np.flatnonzero(truth == g).tolist() for g in set(truth)
        )


def test_compat_mode_splits_true_groups():
    samples = [simulate_groups(seed, 8, rows=160) for seed in range(10)]
    scores = [adjusted_rand_score(truth, rml.dclust(data, 15, compat="R").labels) for data, truth in samples]
    assert scores.count(1) < 5


def test_min_dist_stops_at_true_groups_of_any_size():
    data, truth = simulate_groups(0, 5, 60, rows=200)
    selected = np.concatenate(
        [np.flatnonzero(truth == g)[:size] for g, size in enumerate([60, 45, 30, 20, 10])]
    )
    tree = rml.dclust(data[:, selected], 8, min_dist=0.5)  # pure noise has dist up to about 0.35
    assert adjusted_rand_score(truth[selected], tree.labels) == 1
    assert min(tree.splits.values()) >= 0.5


@pytest.mark.parametrize("nonneg", [True, False])
@pytest.mark.parametrize("shift", [-1e4, 0, 1e4])
def test_centered_and_shifted_groups_are_recovered(nonneg, shift):
    data, truth = simulate_groups(2)
    data += shift - data.mean(axis=1, keepdims=True)
    assert adjusted_rand_score(truth, rml.dclust(data, 15, nonneg=nonneg).labels) == 1


@pytest.mark.parametrize("compat", MODES)
def test_degenerate_initialization_is_replaced(compat):
    rng = np.random.default_rng(0)
    data = np.repeat([[10, 10], [1, 2], [2, 1]], 15, axis=1) + rng.normal(0, 0.05, (3, 30))
    for seed in range(30):
        split = rml.bipartition(data, seed=seed, compat=compat)
        assert split.samples1.tolist() in (list(range(15)), list(range(15, 30)))


def test_pbmc3k_clusters_match_cell_types(pbmc3k):
    types = np.asarray(pbmc3k.attrs["cell_type"], str)
    default_mode, compat_mode = (rml.dclust(pbmc3k, 100, compat=mode).labels for mode in MODES)
    assert homogeneity_score(types, default_mode) > max(0.6, homogeneity_score(types, compat_mode))
    assert adjusted_rand_score(types, default_mode) > max(0.28, adjusted_rand_score(types, compat_mode))


# Differences from R


def test_dist_increases_with_separation_and_decreases_in_compat_mode():
    samples = [simulate_groups(0, 2, 40, high=high, low=2)[0] for high in (2, 4, 10, 60)]
    default_mode, compat_mode = (
        [rml.bipartition(data, compat=mode).dist for data in samples] for mode in MODES
    )
    assert default_mode == sorted(default_mode)
    assert default_mode[0] < 0.25 < 0.95 < default_mode[-1] <= 1
    assert compat_mode == sorted(compat_mode, reverse=True)


def test_dist_is_duplication_invariant_and_zero_for_empty_columns():
    data = simulate_groups(0, 2)[0]
    dist = rml.bipartition(data).dist
    assert rml.bipartition(np.vstack([data, data])).dist == pytest.approx(dist)
    assert rml.bipartition(np.hstack([data, data])).dist == pytest.approx(dist)
    padded = np.hstack([data, np.zeros((40, 10))])
    assert rml.bipartition(padded).dist == pytest.approx(dist * 40 / 50)
    with pytest.warns(UserWarning, match="dist is NaN"):
        assert np.isnan(rml.bipartition(padded, compat="R").dist)
    with pytest.warns(UserWarning, match="dist is NaN"):
        assert len(rml.dclust(padded, 15, min_dist=100, compat="R")) == 2


RANK_ONE = np.outer(*np.random.default_rng(0).gamma(2, size=(2, 30)))


@pytest.mark.parametrize("compat", MODES)
@pytest.mark.parametrize(
    "data",
    [
        np.full((9, 7), 3.0),
        np.zeros((9, 7)),
        RANK_ONE,
        RANK_ONE.astype(np.float32),
        RANK_ONE * (np.arange(30) % 3),
        RANK_ONE[:, :1],
        RANK_ONE[:1],
    ],
    ids=["constant", "zero", "rank 1", "float32", "empty columns", "one sample", "one feature"],
)
def test_rank_one_data_is_not_split(data, compat):
    for seed in range(10):
        split = rml.bipartition(data, seed=seed, compat=compat)
        assert (split.dist, split.size1, split.v.any(), split.center1.any()) == (0, 0, False, False)
        assert split.samples2.tolist() == list(range(data.shape[1]))
    np.testing.assert_allclose(split.center2, data.mean(axis=1, dtype=float))
    assert get_leaves(rml.dclust(data, 1, compat=compat)) == {"": list(range(data.shape[1]))}


def test_unsupported_keyword_raises():
    data = simulate_groups(0)[0]
    with pytest.raises(TypeError, match="maxiter"):
        rml.bipartition(data, maxiter=3)
    with pytest.raises(ValueError, match="diag=False"):
        rml.bipartition(data, diag=False)
    assert rml.bipartition(data, diag=False, compat="R").dist == rml.bipartition(data, compat="R").dist


# Properties


@pytest.mark.parametrize("seed", range(25))
def test_split_invariants_hold_on_random_data(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 40, 2)
    data = rng.normal(rng.choice([0, 3]), size=shape) * (rng.random(shape) < rng.uniform(0.3, 1.2))
    options = {"seed": seed, "nonneg": bool(seed % 2)}
    split = rml.bipartition(data, **options)
    np.testing.assert_array_equal(split.samples1, np.flatnonzero(split.v > 0))
    np.testing.assert_array_equal(split.samples2, np.flatnonzero(split.v <= 0))
    np.testing.assert_allclose(split.center2, data[:, split.samples2].mean(axis=1), atol=1e-12)
    assigned, other = compute_cosine_distances(data, split)
    assert (assigned <= other + 1e-12).all()
    assert split.dist == pytest.approx(np.mean((other - assigned) / other))
    for scale in 2.0**-900, 2.0**900:
        scaled = rml.bipartition(sparse.csr_array(data * scale), **options)
        np.testing.assert_array_equal(scaled.v, split.v)
        np.testing.assert_array_equal(scaled.center1, split.center1 * scale)


def test_separated_groups_split_as_in_compat_mode():
    data = simulate_groups(0, 2)[0]
    np.testing.assert_array_equal(rml.bipartition(data).v, rml.bipartition(data, compat="R").v)


@pytest.mark.parametrize("compat", MODES)
def test_dclust_equals_recursive_bipartition(compat):
    data, options = simulate_groups(3, high=2)[0], {"seed": 4, "compat": compat}

    def split_recursively(samples, path):
        split = rml.bipartition(data, samples=samples, **options)
        if min(split.size1, split.size2) < 4:
            return [(path, samples.tolist())]
        assert tree.splits[path] == split.dist
        return split_recursively(split.samples2, path + "1") + split_recursively(split.samples1, path + "0")

    tree = rml.dclust(data, 4, **options)
    assert list(get_leaves(tree).items()) == split_recursively(np.arange(80), "")
    for leaf in tree:
        np.testing.assert_allclose(leaf.center, data[:, leaf.samples].mean(axis=1))
        assert (tree.labels[leaf.samples] == leaf.id).sum() == leaf.size == len(leaf.samples)


@pytest.mark.parametrize("low", [0.1, 3])
def test_result_is_independent_of_thread_count(low, monkeypatch):
    monkeypatch.setattr("rcppml_py._utils.options._count_cpus", lambda _: 8)
    data = simulate_groups(0, 5, 300, rows=300, high=low + 0.5, low=low)[0] * 1.1
    first, *others = (rml.dclust(data, 50, threads=threads) for threads in (1, 2, 5))
    assert all((get_leaves(tree), tree.splits) == (get_leaves(first), first.splits) for tree in others)
    np.testing.assert_array_equal(*(rml.bipartition(data, threads=threads).v for threads in (1, 3)))


def test_sigint_interrupts_clustering(schedule_sigint):
    data = np.random.default_rng(0).random((1000, 2000))
    schedule_sigint(delay=0.15)
    with pytest.raises(KeyboardInterrupt):
        rml.dclust(data, 1, tol=0, maxit=10**9)


# Input and results


def test_tree_is_independent_of_input_format(tmp_path):
    data = simulate_groups(0, high=2, low=0.2)[0]
    rml.st_write(sparse.csc_array(data), tmp_path / "a.spz")
    data_formats = [getattr(sparse, f"{name}_array")(data) for name in ("csc", "csr", "coo", "lil", "bsr")]
    data_formats += [
        np.asfortranarray(data),
        data.astype(np.uint8),
        np.repeat(data, 2, axis=1)[:, ::2],
        data.tolist(),
    ]
    expected = rml.dclust(data, 5)
    for data_format in [*data_formats, pd.DataFrame(data), tmp_path / "a.spz"]:
        tree = rml.dclust(data_format, 5)
        assert (get_leaves(tree), tree.splits) == (get_leaves(expected), expected.splits)


def test_names_are_preserved_and_select_samples(pbmc_mini):
    cells, genes = list(pbmc_mini.colnames), list(pbmc_mini.rownames)
    tree = rml.dclust(pbmc_mini, 40)
    assert (tree.labels.index.tolist(), tree[0].center.index.tolist()) == (cells, genes)
    assert get_leaves(pickle.loads(pickle.dumps(tree))) == get_leaves(tree)
    selected = np.arange(200, 0, -3)
    split = rml.bipartition(pbmc_mini, samples=selected)
    assert (split.v.index.tolist(), split.center1.index.tolist()) == ([cells[j] for j in selected], genes)
    np.testing.assert_array_equal(split.samples1, selected[split.v > 0])
    assert rml.bipartition(pbmc_mini, samples=split.v.index).v.equals(split.v)
    is_selected = pd.Series(np.isin(np.arange(len(cells)), selected), cells)
    assert set(rml.bipartition(pbmc_mini, samples=is_selected).samples1) == set(split.samples1)
    with pytest.raises(ValueError, match="another order"):
        rml.bipartition(pbmc_mini, samples=is_selected[::-1])
    with pytest.raises(ValueError, match="'x', which names no column"):
        rml.bipartition(pbmc_mini, samples=[cells[0], "x"])


@pytest.mark.parametrize("samples", [{40, 2, 21}, pd.Series([2, 21, 40], dtype=object)])
def test_integer_samples_in_any_container_are_indices(samples):
    data = simulate_groups(0)[0]
    np.testing.assert_array_equal(*(rml.bipartition(data, samples=s).v for s in (samples, [2, 21, 40])))


def test_options_have_an_effect(capsys):
    data = simulate_groups(0, high=2)[0]
    baseline = rml.bipartition(A=data, verbose=True)
    assert f"{baseline.size1} and {baseline.size2} samples" in capsys.readouterr().out
    assert rml.bipartition(data, maxit=2).iter == 2 < rml.bipartition(data, 1e-2).iter < baseline.iter
    assert rml.bipartition(data, seed=12345).dist == baseline.dist
    assert not np.array_equal(rml.bipartition(data, seed=1).v, baseline.v)
    without_dist = rml.bipartition(data, calc_dist=False)
    assert (
        without_dist.dist,
        without_dist.center1.any(),
        without_dist.center2.any(),
        without_dist.size1,
    ) == (-1, False, False, baseline.size1)
    tree = rml.dclust(simulate_groups(0)[0], 15, verbose=True)
    assert "4 clusters of 80 samples" in capsys.readouterr().out
    assert rml.summary(tree).to_numpy().tolist() == [
        [leaf.id, 20, tree.splits[leaf.id[:-1]]] for leaf in tree
    ]
    assert "<table" in tree._repr_html_()


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        (rml.bipartition, {"tol": 1}, "tol must be"),
        (rml.bipartition, {"maxit": 0}, "maxit must be"),
        (rml.bipartition, {"samples": [0, 5]}, "from 0 to 4, not 5"),
        (rml.bipartition, {"samples": [-1]}, "not -1"),
        (rml.bipartition, {"samples": [0.5]}, "not 0.5"),
        (rml.bipartition, {"samples": []}, "no column"),
        (rml.bipartition, {"samples": [True]}, "each of the 5"),
        (rml.bipartition, {"samples": ["a"]}, "by name only"),
        (rml.bipartition, {"seed": "a"}, "seed must be"),
        (rml.bipartition, {"nonneg": 1}, "nonneg must be"),
        (rml.dclust, {"min_samples": 0}, "min_samples must be"),
        (rml.dclust, {"min_samples": 1, "min_dist": np.nan}, "min_dist must be"),
    ],
)
def test_invalid_options_raise(call, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(np.eye(5), **options)


@pytest.mark.parametrize(("value", "message"), [(np.nan, "1 NaN"), (np.inf, "1 Inf")])
def test_non_finite_values_raise(value, message):
    data = np.diag([1, 2, value])
    with pytest.raises(ValueError, match=message):
        rml.dclust(data, 1)
    assert rml.bipartition(data, samples=[0, 1]).size1 == 1


def test_tl_dclust_writes_labels(pbmc_mini, build_anndata, anndata, tmp_path):
    adata, tree = build_anndata(pbmc_mini), rml.dclust(pbmc_mini, 30, seed=2)
    assert rml.dclust(adata, 30, seed=2).labels.equals(tree.labels)
    assert "dclust" in rml.tl.dclust(adata, 30, copy=True).obs
    assert "dclust" not in adata.obs
    rml.tl.dclust(adata, 30, seed=2)
    adata.var["highly_variable"], adata.obsm["X_few"] = (
        np.arange(adata.n_vars) < 50,
        adata.X[:, :50].toarray(),
    )
    rml.tl.dclust(adata, 30, key_added="genes")
    rml.tl.dclust(adata, 30, use_rep="X_few", key_added="rep")
    rml.tl.dclust(adata, 1000, key_added="whole")
    adata.write_h5ad(tmp_path / "a.h5ad")
    restored = anndata.read_h5ad(tmp_path / "a.h5ad")
    assert restored.obs["dclust"].tolist() == tree.labels.tolist()
    assert restored.obs["genes"].tolist() == restored.obs["rep"].tolist() != tree.labels.tolist()
    assert set(restored.obs["whole"]) == {""}
    assert dict(restored.uns["dclust"]["splits"].to_numpy()) == tree.splits
    with pytest.raises(ValueError, match="use_rep replaces"):
        rml.tl.dclust(adata, 30, use_rep="X_few", mask_var="highly_variable")
    with pytest.raises(KeyError, match="X_few"):
        rml.tl.dclust(adata, 30, use_rep="X_pca")
