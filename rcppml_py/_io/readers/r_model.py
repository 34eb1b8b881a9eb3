"""The nmf models that RcppML saves: 1.0.0's S4 object, and 0.3.7's list."""

from pathlib import Path
from typing import Any

import numpy as np
from rdata.parser import RObjectType

from rcppml_py._arrays.convert import get_dimnames, is_sparse
from rcppml_py._arrays.named import attach_index
from rcppml_py._io.readers.r_data import convert_r_matrix, convert_r_object, get_r_attributes, read_r_object
from rcppml_py._utils.types import Names
from rcppml_py._utils.validation import check_pair

_SCALAR_FIELDS: dict[str, Any] = {
    "loss_type": str,
    **dict.fromkeys(("iter", "best_iter", "solver_mode"), int),
    **dict.fromkeys(("loss", "tol", "runtime", "tweedie_power", "train_loss", "test_loss"), float),
}
_PAIR_FIELDS = "L1", "L2", "nonneg", "upper_bound"
_ARRAY_FIELDS = "loss_history", "test_loss_history", "w_init"
_DISPERSION_FIELDS = "theta", "dispersion"
_DROPOUT_FIELDS = "pi_row", "pi_col"


def read_r_model(path: Path, name: str | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the fields of the model and the fields of its `misc`."""
    model = read_r_object(path, name, lambda x: {"w", "d", "h"} <= _get_members(x).keys(), "nmf model")
    members = _get_members(model)
    w, h = convert_r_matrix(members["w"]), convert_r_matrix(members["h"])
    (rownames, factor_names), colnames = get_dimnames(w), get_dimnames(h)[1]
    misc = _get_members(members["misc"]) if "misc" in members else members
    supported_keys = {*_SCALAR_FIELDS, *_PAIR_FIELDS, *_ARRAY_FIELDS, *_DISPERSION_FIELDS, *_DROPOUT_FIELDS}
    values = {key: np.asarray(convert_r_object(misc[key])) for key in supported_keys & misc.keys()}
    values = {key: value for key, value in values.items() if value.ndim and value.size}  # not NULL
    fields = {key: convert(values[key][0]) for key, convert in _SCALAR_FIELDS.items() if key in values}
    fields |= {key: check_pair(key, values[key].tolist()) for key in _PAIR_FIELDS if key in values}
    fields |= {key: values[key] for key in _ARRAY_FIELDS if key in values}
    fields |= _convert_noise_fields(values, (w.shape[0], h.shape[1]), (rownames, colnames))
    fields["loss_kind"] = "loss reported by R" if "loss" in fields else None
    w, h = (x.toarray() if is_sparse(x) else x for x in (w, h))
    names = {"rownames": rownames, "colnames": colnames, "factor_names": factor_names or ()}
    return {"w": w, "d": np.array(members["d"].value), "h": h, **names}, fields


def _get_members(r_object: Any) -> dict[str, Any]:
    """Return the items of a named list, or the slots of an S4 object."""
    slots = get_r_attributes(r_object)
    if r_object.info.type == RObjectType.VEC and "names" in slots:
        return dict(zip(convert_r_object(slots["names"]).tolist(), r_object.value, strict=True))
    return slots


def _convert_noise_fields(
    values: dict[str, Any], shape: tuple[int, int], names: tuple[Names, Names]
) -> dict[str, Any]:
    """R does not store the dispersion mode, so it is inferred from the length of the vector."""
    fields: dict[str, Any] = {}
    for key in values.keys() & _DISPERSION_FIELDS:
        count = len(values[key])
        if count not in (1, *shape):
            raise ValueError(f"its {key} has {count} values, for {shape[0]} rows and {shape[1]} columns")
        axis = int(count not in (1, shape[0]))
        fields["dispersion_mode"] = "global" if count == 1 else ("per_row", "per_col")[axis]
        fields[key] = attach_index(np.resize(values[key].astype(np.float64), shape[axis]), names[axis])
    for axis, key in enumerate(_DROPOUT_FIELDS):
        if key in values:
            fields[key] = attach_index(values[key].astype(np.float64), names[axis])
    return fields
