"""pandas' default index differs from having no names: it must not contradict the other argument's labels."""

import numpy as np
import pandas as pd
import pytest

import rcppml_py as rml

SIZE = 8
RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(5, (SIZE, SIZE)) + 1
FACTOR = RNG.random((SIZE, 2))
LAPLACIAN = SIZE * np.eye(SIZE) - 1
GROUPS = np.array(list("aabbabab"))
NAMES = [f"x{index}" for index in range(SIZE)]
OVERLAPPING = list(range(4, 4 + SIZE))
SHUFFLED = np.roll(range(SIZE), 1).tolist()
FILTERED = list(range(0, 2 * SIZE, 2))


def label_axes(values, labels, axes=(0,)):
    """`labels` of None leaves an array."""
    if labels is None:
        return values
    if values.ndim == 1:
        return pd.Series(values, labels)
    return pd.DataFrame(values, *(labels if axis in axes else None for axis in (0, 1)))


def build_counts(labels):
    return label_axes(COUNTS, labels, (0, 1))


def fit_nmf(labels, **options):
    return rml.nmf(build_counts(labels), 2, seed=1, maxit=2, tol=0, **options)


def fit_depth(labels, **options):
    return rml.nb_depth_model(build_counts(labels), slope="offset", **options)


def fit_programs(labels):
    return rml.find_programs(build_counts(labels), 2, reps=2)


def compare_usage(source, labels):
    return rml.compare_usage(source, label_axes(GROUPS, labels), np.arange(SIZE))["estimate"]


def get_structure_heights(source, labels):
    ax = rml.plot_structure(source, label_axes(GROUPS, labels), ax=create_axes())
    return ax.collections[0].get_paths()[0].vertices[:, 1]


def get_tree_bar_widths(data_labels, labels):
    tree = rml.dclust(build_counts(data_labels), 2)
    ax = rml.plot_cluster_tree(tree, label_axes(GROUPS, labels), ax=create_axes())
    return [bar.get_width() for bar in ax.patches]


def create_axes():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


# Each takes the labels of the data, then those of the other argument.
CALLS = {
    "cosine": lambda x, y: rml.cosine(build_counts(x), label_axes(FACTOR, y)),
    "mse": lambda x, y: rml.mse(build_counts(x), label_axes(FACTOR, y), [1, 1], FACTOR.T),
    "align": lambda x, y: rml.align(fit_nmf(x), fit_nmf(y)).w,
    "predict": lambda x, y: fit_nmf(x).predict(build_counts(y)).h,
    "nnls for h": lambda x, y: rml.nnls(w=label_axes(FACTOR, y), A=build_counts(x)),
    "nnls for w": lambda x, y: rml.nnls(h=label_axes(FACTOR, y).T, A=build_counts(x)),
    "evaluate": lambda x, y: fit_nmf(x).evaluate(build_counts(y)),
    "summary": lambda x, y: fit_nmf(x).summary(label_axes(GROUPS, y))["stat"],
    "svd": lambda x, y: rml.svd(build_counts(x), 2).predict(build_counts(y)),
    "graph": lambda x, y: fit_nmf(x, graph_H=label_axes(LAPLACIAN, y, (0, 1)), graph_lambda=(0, 0.1)).h,
    "target": lambda x, y: fit_nmf(x, target_H=label_axes(FACTOR, y).T, target_lambda=0.1).h,
    "mask": lambda x, y: fit_nmf(x, mask=label_axes(np.eye(SIZE), y, (0, 1))).h,
    "w_init": lambda x, y: fit_nmf(x, w_init=label_axes(FACTOR, y)).h,
    "depth": lambda x, y: fit_depth(x, depth=label_axes(FACTOR[:, 0], y)).beta0,
    "alpha": lambda x, y: fit_depth(x, alpha=label_axes(FACTOR[:, 0], y)).alpha,
    "covariates": lambda x, y: fit_depth(x, covariates=label_axes(GROUPS, y)).beta0,
    "covariates in a dict": lambda x, y: fit_depth(x, covariates={"g": label_axes(GROUPS, y)}).beta0,
    "cell mask": lambda x, y: fit_depth(x).logpmf(build_counts(x), cells=label_axes(GROUPS == "a", y)),
    "samples": lambda x, y: rml.bipartition(build_counts(x), samples=label_axes(GROUPS == "a", y), seed=1).v,
    "estimate_usage": lambda x, y: fit_programs(x).estimate_usage(build_counts(y)).usage,
    "find_markers": lambda x, y: fit_programs(x).find_markers(build_counts(y))["lfc"],
    "compare_factors": lambda x, y: rml.compare_factors(fit_nmf(x), label_axes(FACTOR, y)).similarity,
    "compare_usage": lambda x, y: compare_usage(fit_programs(x), y),
    "compare_usage of a Usage": lambda x, y: compare_usage(fit_nmf(x).estimate_usage(build_counts(x)), y),
    "plot_structure": lambda x, y: get_structure_heights(fit_nmf(x), y),
    "plot_cluster_tree": get_tree_bar_widths,
    "depth genes": lambda x, y: fit_depth(x).residuals(label_axes(COUNTS, y)),
    "gene mask": lambda x, y: fit_depth(x).mean(genes=label_axes(GROUPS == "a", y)),
    "new covariates": lambda x, y: fit_depth(x, covariates=GROUPS).mean(covariates=label_axes(GROUPS, y)),
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@each_call
def test_partial_overlap_with_default_index_raises(call):
    for labels in (range(SIZE), OVERLAPPING), (OVERLAPPING, range(SIZE)), (range(SIZE), FILTERED):
        with pytest.raises(ValueError, match="some of its numbers, so the pairing is ambiguous"):
            call(*labels)


@each_call
def test_shuffled_integer_index_raises_against_text_names(call):
    with pytest.raises(ValueError, match="share no name"):
        call(NAMES, SHUFFLED)


@each_call
def test_labels_that_cannot_conflict_are_paired_by_position(call):
    expected = np.asarray(call(None, None), dtype=float)
    for labels in (None, SHUFFLED), (None, FILTERED), (NAMES, range(SIZE)), (range(SIZE), NAMES):
        np.testing.assert_allclose(np.asarray(call(*labels), dtype=float), expected, atol=1e-9)


def test_filtered_frame_is_paired_with_text_names_by_position():
    np.testing.assert_array_equal(CALLS["covariates"](NAMES, FILTERED), CALLS["covariates"](None, None))


def test_columns_of_a_dict_are_paired_separately():
    groups, values = pd.Series(GROUPS, NAMES), FACTOR[:, 0]
    expected = fit_depth(NAMES, covariates={"g": GROUPS, "x": values}).coefficients
    actual = fit_depth(NAMES, covariates={"g": groups[::-1], "x": pd.Series(values)}).coefficients
    pd.testing.assert_frame_equal(actual, expected)


def test_model_records_the_default_index(tmp_path):
    data = pd.DataFrame(COUNTS)
    fit_nmf(range(SIZE)).save(tmp_path / "model.npz")
    model = rml.load(tmp_path / "model.npz")
    assert model.dimnames == (None, None)
    np.testing.assert_allclose(model.predict(data.iloc[SHUFFLED]).h, model.predict(data).h)
    transposed = model.predict(COUNTS).t()
    assert transposed.has_default_index == (False, True)
    with pytest.raises(ValueError, match="ambiguous"):
        transposed.evaluate(build_counts(OVERLAPPING))


def test_depth_model_records_its_labels(tmp_path):
    for labels in range(SIZE), NAMES:
        fit_depth(labels, covariates=GROUPS).save(tmp_path / "model.npz")
        model, reversed_groups = rml.load(tmp_path / "model.npz"), pd.Series(GROUPS, labels)[::-1]
        if labels == NAMES:
            np.testing.assert_array_equal(model.mean(covariates=reversed_groups), model.mean())
            continue
        with pytest.raises(ValueError, match="in another order"):
            model.residuals(build_counts(labels).iloc[SHUFFLED], covariates=GROUPS)
        with pytest.raises(ValueError, match="in another order"):
            rml.plot_depth_gene(model, build_counts(labels), 0, groups=reversed_groups, ax=create_axes())


def test_depth_model_takes_gene_names_from_a_series():
    model = rml.DepthModel(beta0=pd.Series(FACTOR[:, 0], NAMES), beta1=1, alpha=0)
    residuals = model.residuals(build_counts(NAMES).iloc[SHUFFLED], depth=1)
    np.testing.assert_allclose(residuals, COUNTS - np.exp(FACTOR[:, :1]))


def test_stream_records_the_default_index():
    assert rml.nmf(rml.stream(pd.DataFrame(COUNTS)), 2, maxit=2, tol=0).has_default_index == (True, True)
