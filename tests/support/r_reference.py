"""Runs the calls recorded in fixtures/reference, and compares the results with R's."""

import json
import warnings
from functools import cache

import numpy as np
import pandas as pd
from fixture_paths import REFERENCE_DIRECTORY
from scipy import sparse

import rcppml_py as rml


@cache
def load_reference(name):
    return json.loads((REFERENCE_DIRECTORY / f"{name}.json").read_text(encoding="utf-8"))


def get_case(name, case):
    return next(candidate for candidate in load_reference(name)["cases"] if candidate["name"] == case)


def decode_value(value):
    if not isinstance(value, dict):
        return value
    matrix = np.array(value["values"], dtype=float).reshape(value["shape"])
    return sparse.csc_array(matrix) if value.get("storage") == "sparse" else matrix


def get_field(value, path):
    for step in [] if path == "value" else path.split("."):
        if step.isdigit():
            value = list(value)[int(step)]
        else:
            value = value[step] if isinstance(value, dict | pd.DataFrame) else getattr(value, step)
    return value


def resolve_argument(name, argument):
    if isinstance(argument, list):
        return [resolve_argument(name, item) for item in argument]
    if not isinstance(argument, dict):
        return argument
    if "input" in argument:
        return decode_value(load_reference(name)["inputs"][argument["input"]])
    if "dict" in argument:
        return {key: resolve_argument(name, item) for key, item in argument["dict"].items()}
    if "layer_fn" in argument:
        return lambda parameters: rml.nmf_layer(resolve_argument(name, argument["layer_fn"]), **parameters)
    return (
        rml.data(argument["dataset"])
        if "dataset" in argument
        else get_field(run_case(name, argument["result"]), argument.get("get", "value"))
    )


@cache
def run_case(name, case):
    case = get_case(name, case)
    arguments = resolve_argument(name, case["args"])
    options = {key: resolve_argument(name, value) for key, value in case["kwargs"].items()}
    with rml.options(compat="R"), warnings.catch_warnings(action="ignore"):
        if hasattr(rml, case["call"]):
            return getattr(rml, case["call"])(*arguments, **options)
        member = getattr(arguments[0], case["call"])
        return member(*arguments[1:], **options) if callable(member) else member


def assert_case_matches(name, case):
    reference = get_case(name, case)
    assert reference["expect"]
    for path, expected in reference["expect"].items():
        pair = get_field(run_case(name, case), path), decode_value(expected)
        actual, expected = (
            np.atleast_1d(value.toarray() if sparse.issparse(value) else np.asarray(value)) for value in pair
        )
        assert actual.shape == expected.shape, path
        if expected.dtype.kind in "Ub":
            assert actual.tolist() == expected.tolist(), path
            continue
        actual, expected = actual.astype(float), expected.astype(float)
        np.testing.assert_array_equal(np.isnan(actual), np.isnan(expected), path)
        if path in reference.get("sign_free", []):
            actual = actual * np.where((actual * expected).sum(axis=0) < 0, -1, 1)
        error = np.linalg.norm(np.nan_to_num(actual - expected)) / (
            np.linalg.norm(np.nan_to_num(expected)) or 1
        )
        assert error <= reference["tol"], path
