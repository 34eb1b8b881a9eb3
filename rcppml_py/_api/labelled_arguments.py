"""Puts the labelled arguments of a fit in the order of its data."""

from typing import Any

from rcppml_py._api.modes import Mode
from rcppml_py._arrays.convert import get_dimnames
from rcppml_py._arrays.labels import Labels, get_axis_labels
from rcppml_py._arrays.pairing import LabelPairing, is_labelled_matrix, is_transposed_factor
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.mask import Mask, pair_mask_argument
from rcppml_py._data.open import load_matrix
from rcppml_py._utils.types import MaskLike, MatrixLike
from rcppml_py._utils.validation import check_flag


def get_pairing(mode: Mode) -> LabelPairing:
    return LabelPairing(by_label=mode.pairs_by_label)


def parse_paired_mask(mask: MaskLike, data: Dataset, pairing: LabelPairing) -> Mask:
    return Mask.parse(pair_mask_argument(mask, data.labels, pairing), data.shape, data.threads)


def pair_nmf_arguments(
    data: Dataset, seed: Any, arguments: dict[str, Any], pairing: LabelPairing
) -> tuple[Any, dict[str, Any]]:
    """`seed` and `arguments`, with the initial factors, the graphs and the target in the data's order."""
    features, samples = data.labels
    if pairing.by_label and check_flag("symmetric", arguments.get("symmetric", False)):
        _require_symmetric_order(features, samples)

    def orient_w(w: MatrixLike) -> tuple[Labels, bool]:
        """The labels of w's factors, and whether they are its rows."""
        if not is_labelled_matrix(w):
            return None, False
        is_transposed = is_transposed_factor(get_dimnames(w), w.shape, features, data.shape[0])
        return get_axis_labels(w, 0 if is_transposed else 1), is_transposed

    def pair_w(name: str, w: MatrixLike) -> MatrixLike:
        if not orient_w(w)[1]:
            return pairing.pair_matrix(name, w, (features, None))
        paired = pairing.pair_matrix(name, w, (None, features))
        return paired.T if pairing.by_label else paired  # a square w would otherwise be read untransposed

    names = "w_init", "h_init", "target_H", "graph_W", "graph_H"
    w_init, h_init, target, graph_w, graph_h = (load_matrix(arguments.get(name)) for name in names)
    seed = seed if isinstance(seed, str) else load_matrix(seed)
    w_name, w = ("seed", seed) if w_init is None else ("w_init", w_init)
    paired = {
        "w_init": pair_w("w_init", w_init),
        "h_init": pairing.pair_matrix(
            "h_init", h_init, (orient_w(w)[0], samples), reference_names=(w_name, "the data")
        ),
        "target_H": pairing.pair_matrix("target_H", target, (None, samples)),
        "graph_W": pairing.pair_graph("graph_W", graph_w, features),
        "graph_H": pairing.pair_graph("graph_H", graph_h, samples),
    }
    if isinstance(seed, list | tuple):
        return [pair_w("seed", item) for item in seed], arguments | paired
    return pair_w("seed", seed), arguments | paired


def _require_symmetric_order(rownames: Labels, colnames: Labels) -> None:
    if rownames and colnames and list(rownames) != list(colnames) and set(rownames) == set(colnames):
        raise ValueError(
            "symmetric=True pairs each row of the data with a column, but they have the same names in "
            "another order; reorder the columns"
        )
