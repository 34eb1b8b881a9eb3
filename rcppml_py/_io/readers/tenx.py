"""The feature and barcode lists of 10x Genomics, and the selection of feature types."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rcppml_py._arrays.named import attach_names
from rcppml_py._io.paths import open_text
from rcppml_py._io.readers.matrix_market import read_matrix_market

type FeatureType = str | Iterable[str] | None

EACH_TYPE = frozenset[str]()  # this object as `feature_type` gives a dict of matrices by type
_GENE_EXPRESSION = "Gene Expression"
_FEATURE_TYPE = re.compile(r"Gene Expression|.* Capture|Peaks|Custom|Protein Expression")
_ENSEMBL_ID = r"ENS[A-Z]*\d{6,}(?:\.\d+)?"
# Archives such as GEO prefix the three file names with the sample name.
_TENX_MATRIX = re.compile(r"(.*)matrix\.mtx(\.gz)?")
_FEATURE_FILES = "features.tsv", "genes.tsv", "peaks.bed", "features.bed", "motifs.tsv"


def read_tenx(path: Path, feature_type: FeatureType) -> Any:
    """Read a 10x directory, or a Matrix Market file with the lists beside it, if any."""
    file = _find_matrix_file(path) if path.is_dir() else path
    matrix = attach_names(read_matrix_market(file))
    features, barcodes = (
        _read_list(file, names, expected_count, is_required=path.is_dir())
        for names, expected_count in zip((_FEATURE_FILES, ("barcodes.tsv",)), matrix.shape, strict=True)
    )
    if barcodes is not None:
        matrix.colnames = barcodes[0]
    if features is None:
        return label_features(matrix, None, {}, feature_type)
    names, attrs = _interpret_features(features)
    return label_features(matrix, names, attrs, feature_type)


def label_features(
    matrix: Any, names: list[str] | None, attrs: dict[str, Any], feature_type: FeatureType
) -> Any:
    """Attach the row names and the per-row `attrs`, and select the rows of `feature_type`."""
    if feature_type is EACH_TYPE:
        types = dict.fromkeys(attrs.get("feature_types") or [None])
        return {name or _GENE_EXPRESSION: label_features(matrix, names, attrs, name) for name in types}
    if "row_annotations" in attrs:
        attrs["row_annotations"] = attrs["row_annotations"].reset_index(drop=True)
    matrix.rownames = names
    rows = _select_rows(attrs.get("feature_types"), feature_type)
    if rows is not None:
        matrix = matrix[rows, :]
        attrs = {
            key: value.iloc[rows] if isinstance(value, pd.DataFrame) else [value[row] for row in rows]
            for key, value in attrs.items()
        }
    if names is not None:
        matrix.rownames = deduplicate_names(list(matrix.rownames))
    if "row_annotations" in attrs:
        attrs["row_annotations"] = attrs["row_annotations"].set_axis(list(matrix.rownames))
    matrix.attrs = attrs
    return matrix


def _select_rows(types: list[str] | None, feature_type: FeatureType) -> Any:
    """Return the row indices, or None for all rows."""
    available = list(dict.fromkeys(types or ()))
    if feature_type is None:
        if len(available) < 2:
            return None
        feature_type = _GENE_EXPRESSION
    requested = [feature_type] if isinstance(feature_type, str) else list(feature_type)
    if requested == ["all"]:
        return None
    if types is None:
        raise ValueError(f"feature_type={feature_type!r} cannot be selected: it lists no feature types")
    if not requested or not set(requested) <= set(available):
        raise ValueError(f"feature_type must be 'all' or among {available}, not {feature_type!r}")
    return np.flatnonzero(np.isin(types, requested))


def _interpret_features(features: pd.DataFrame) -> tuple[list[str], dict[str, Any]]:
    """Cell Ranger writes (ID, symbol, type); other tools omit, reorder or add columns."""
    columns = [features[index] for index in features]
    if len(columns) >= 3 and columns[1].str.isdecimal().all() and columns[2].str.isdecimal().all():  # BED
        ranges = features.rename(columns={0: "chrom", 1: "start", 2: "end"}).rename(columns=str)
        names = columns[0] + ":" + columns[1] + "-" + columns[2]
        return names.tolist(), {"row_annotations": ranges.astype({"start": np.int64, "end": np.int64})}
    attrs: dict[str, Any] = {}
    type_indices = [
        index
        for index, column in enumerate(columns)
        if index and any(map(_FEATURE_TYPE.fullmatch, column.unique()))
    ]
    if type_indices or (len(columns) == 3 and columns[2].nunique() == 1):
        attrs["feature_types"] = columns.pop(type_indices[0] if type_indices else 2).tolist()
    ids = names = columns.pop(0)
    is_category = len(ids) > 2 and columns and columns[0].nunique() <= max(1, len(ids) // 10)
    if columns and not is_category:
        names = columns.pop(0)
        if names.str.fullmatch(_ENSEMBL_ID).all() and not ids.str.fullmatch(_ENSEMBL_ID).all():
            ids, names = names, ids
    if columns:
        attrs["row_annotations"] = pd.concat(columns, axis=1).rename(columns=str)
    return names.where(names != "", ids).tolist(), {"gene_ids": ids.tolist(), **attrs}


def _find_matrix_file(directory: Path) -> Path:
    files = sorted(file for file in directory.iterdir() if _TENX_MATRIX.fullmatch(file.name))
    files = [file for file in files if not file.name.startswith("._")]  # macOS's resource forks
    if len({file.name.removesuffix(".gz") for file in files}) != 1:
        names = ", ".join(file.name for file in files) or "none"
        raise ValueError(f"a 10x directory must have one matrix.mtx or matrix.mtx.gz, but has {names}")
    return files[0]


def _read_list(
    matrix_path: Path, file_names: tuple[str, ...], expected_count: int, is_required: bool
) -> pd.DataFrame | None:
    match = _TENX_MATRIX.fullmatch(matrix_path.name)
    names = [f"{match[1]}{name}{suffix}" for name in file_names for suffix in ("", ".gz")] if match else []
    for file in filter(Path.is_file, map(matrix_path.with_name, names)):
        with open_text(file, "utf-8-sig") as text_file:
            lines = [line for line in text_file if line.strip() and not line.startswith("# ")]
        if len(lines) != expected_count:
            raise ValueError(f"{file.name} lists {len(lines)} names, but the matrix needs {expected_count}")
        return pd.DataFrame(csv.reader(lines, delimiter="\t"), dtype=str).fillna("") if lines else None
    if is_required:
        raise ValueError(f"a 10x directory needs {' or '.join(names[::2])}, which may be gzipped")
    return None


def deduplicate_names(symbols: list[str]) -> list[str]:
    """Append "-1", "-2", ... to duplicate symbols, as scanpy does."""
    used_names, suffix_counts, names = set(symbols), Counter[str](), []
    for symbol in symbols:
        name = symbol
        if symbol in suffix_counts:
            while name in used_names:
                suffix_counts[symbol] += 1
                name = f"{symbol}-{suffix_counts[symbol]}"
            used_names.add(name)
        suffix_counts.setdefault(symbol, 0)
        names.append(name)
    return names
