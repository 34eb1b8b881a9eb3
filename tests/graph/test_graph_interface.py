"""Invalid graphs, and the adapters of factor graphs."""

import gzip

import numpy as np
import pandas as pd
import pytest
from graph_data import fit_output
from scipy import io, sparse

import rcppml_py as rml

COUNTS = np.random.default_rng(0).poisson(3, (8, 10)).astype(float)
A, B = rml.factor_input(COUNTS, "a"), rml.factor_input(COUNTS[:5], "b")
LAYER, SHARED = rml.nmf_layer(A, 2, name="first"), rml.factor_shared(A, B)


def name_columns(names):
    return pd.DataFrame(COUNTS[:, : len(names)], columns=list(names))


INVALID = {
    "input must be a node": lambda: rml.nmf_layer(COUNTS, 2),
    "at least 2 nodes": lambda: rml.factor_add(LAYER),
    "input 'x': data of shape": lambda: rml.factor_input(np.empty((0, 3)), "x"),
    "weight of input 'x' must be above 0": lambda: rml.factor_input(COUNTS, "x", weight=0),
    "has no nmf_layer": lambda: rml.factor_net(A, A),
    r"name='b'\) is among the inputs": lambda: rml.factor_net([A, B], LAYER),
    "several layers are named 'first'": lambda: fit_output(rml.nmf_layer(LAYER, 1, name="first")),
    "cannot be named 'total_loss'": lambda: fit_output(rml.nmf_layer(A, 1, name="total_loss")),
    r"layer 'x': W must be the result of W\(\), not H": lambda: rml.nmf_layer(A, 1, W=rml.H(L1=0), name="x"),
    "Z must have 10 rows or columns": lambda: rml.factor_condition(A, np.ones((3, 2))),
    r"factor_condition\(input 'a'\): Z column 'x0' does not vary": lambda: fit_output(
        rml.nmf_layer(rml.factor_condition(A, np.ones(10)), 1)
    ),
    "layer 'x': nmf.. has no argument l1": lambda: rml.nmf_layer(A, 1, name="x", l1=0.1),
    "layer 'x': L1 must be at least 0 and below 1": lambda: rml.nmf_layer(A, 1, name="x", L1=2),
    "factor_config: maxit": lambda: rml.factor_config(maxit=0),
    "at least one parameter": lambda: rml.cross_validate_graph(A, print, {}),
    r"factor_add\(layer 'first', input 'b'\) takes layers": lambda: fit_output(rml.factor_add(LAYER, B)),
    "has 'a' more than once": lambda: fit_output(rml.nmf_layer(rml.factor_shared(A, A), 1)),
    "layer 'L1': projective needs a graph of one": lambda: fit_output(
        rml.nmf_layer(SHARED, 1, projective=True)
    ),
    "layer 'L1': maxit applies to the graph": lambda: fit_output(rml.nmf_layer(SHARED, 1, maxit=3)),
    "layer 'L1': signed factors need": lambda: fit_output(rml.svd_layer(SHARED, 1), loss="nb"),
    "layer 'L2': scale needs": lambda: fit_output(rml.svd_layer(LAYER, 1, scale=True)),
    "input 'b' has 9": lambda: rml.nmf({"a": COUNTS, "b": COUNTS[:, 1:]}, 1),
    "input 'b' has several columns named 'x'": lambda: rml.nmf(
        {"a": name_columns("xyz"), "b": name_columns("xx")}, 1
    ),
    "connects input 'b' with input 'a'": lambda: rml.nmf(
        {"a": name_columns("xyz"), "b": name_columns("uv")}, 1
    ),
    "input 'b': .*non-negative": lambda: rml.nmf({"a": COUNTS, "b": -COUNTS}, 1, loss="nb"),
    "loss has a value for 'c'": lambda: rml.nmf({"a": COUNTS, "b": COUNTS}, 1, loss={"c": "nb"}),
    "cross_validate_graph": lambda: rml.nmf({"a": COUNTS, "b": COUNTS}, [1, 2]),
    "need a dict": lambda: rml.nmf(COUNTS, 1, weight=2),
    "but the inputs are": lambda: rml.nmf({"a": COUNTS, "b": COUNTS}, 1).predict({"c": COUNTS}),
}


@pytest.mark.parametrize("message", INVALID)
def test_invalid_graph_raises(message):
    with pytest.raises((ValueError, TypeError), match=message):
        INVALID[message]()


def test_continuous_covariate_of_many_counts_is_not_implemented():
    node = rml.factor_input(np.tile(COUNTS, 30), "a", loss="nb")
    with pytest.raises(NotImplementedError, match=r"input 'a': .* 256 distinct rows"):
        fit_output(rml.nmf_layer(rml.factor_condition(node, np.arange(300.0)), 1))


def test_default_names_follow_graph_order(tmp_path):
    rml.st_write(sparse.csc_array(COUNTS), tmp_path / "rna.spz")
    first, second = rml.factor_input(tmp_path / "rna.spz"), rml.factor_input(COUNTS)
    output = rml.factor_concat(first.pipe(rml.nmf_layer, k=2), second.pipe(rml.nmf_layer, k=1)).pipe(
        rml.nmf_layer, 1
    )
    model = fit_output(output, maxit=2)
    assert model.input_names == ["rna", "input2"]
    assert [layer.H.shape for layer in model.layers.values()] == [(2, 10), (1, 10), (1, 3)]
    assert model.summary()["on"].tolist() == ["rna", "input2", "L1, L2"]


def test_tenx_directory_is_read_by_feature_type(tmp_path):
    io.mmwrite(tmp_path / "matrix.mtx", sparse.coo_array(COUNTS[:3]))
    features = ["1\tCD4\tGene Expression", "2\tCD8\tGene Expression", "3\tCD4\tAntibody Capture"]
    (tmp_path / "features.tsv.gz").write_bytes(gzip.compress("\n".join(features).encode()))
    (tmp_path / "barcodes.tsv").write_text("\n".join("abcdefghij"))
    matrices = rml.read_modalities(tmp_path)
    assert {name: list(matrix.rownames) for name, matrix in matrices.items()} == {
        "Gene Expression": ["CD4", "CD8"],
        "Antibody Capture": ["CD4"],
    }
    np.testing.assert_array_equal(sparse.vstack(list(matrices.values())).toarray(), COUNTS[:3])
    assert rml.nmf(matrices, 1, loss="poisson").samples == list("abcdefghij")


def test_mudata_is_annotated_and_can_be_written(tmp_path):
    mudata, anndata = pytest.importorskip("mudata"), pytest.importorskip("anndata")
    frame = name_columns("abcdefghij").T
    rna, protein = (
        anndata.AnnData(frame.iloc[:8].add_prefix("g")),
        anndata.AnnData(frame.iloc[:1:-1, :3].add_prefix("p")),
    )
    rna.var["highly_variable"] = np.arange(8) > 1
    mdata = mudata.MuData({"rna": rna, "protein": protein})
    rml.tl.nmf(mdata, 2, loss={"rna": "nb"})
    matrices = {"rna": rml.tl.matrix(rna, mask_var="highly_variable"), "protein": protein}
    model = rml.nmf(matrices, 2, loss={"rna": "nb"}, seed=0)
    mdata.write_h5mu(tmp_path / "cells.h5mu")
    stored = mudata.read_h5mu(tmp_path / "cells.h5mu")
    order = pd.Index(model.samples).get_indexer(stored.obs_names)
    np.testing.assert_allclose(
        stored.obsm["X_nmf"] @ stored["protein"].varm["nmf"].T, model.prod("protein").T[order]
    )
    means = (
        stored["rna"].varm["nmf"]
        @ stored.obsm["X_nmf"][:8].T
        * stored["rna"].obs["nmf_sample_scale"].to_numpy()
    )
    np.testing.assert_allclose(means, np.vstack([np.zeros((2, 8)), model.prod("rna")[:, :8]]))


def test_plot_has_each_node_above_its_sources():
    from matplotlib.figure import Figure

    output = rml.factor_add(rml.nmf_layer(SHARED, 2, name="$both$"), LAYER)
    figure = Figure()
    ax = rml.plot_factor_graph(rml.factor_net([A, B], output), ax=figure.subplots())
    figure.draw_without_rendering()
    positions = {text.get_text().split("\n")[0]: text.get_position() for text in ax.texts if text.get_text()}
    levels = {"a": 0, "b": 0, "shared": 1, "first": 1, r"\$both\$": 2, "add": 3}
    assert {name: y for name, (_, y) in positions.items()} == levels
    assert len(set(positions.values())) == len(positions)
