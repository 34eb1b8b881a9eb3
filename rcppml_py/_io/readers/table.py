"""Reads text tables and Excel sheets. The error for an ambiguous layout names the option to pass."""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._io.paths import open_text, select_object_name
from rcppml_py._io.readers.annotations import transpose_matrix
from rcppml_py._io.readers.conventions import (
    SECOND_HEADER_NAME,
    combine_labels,
    find_counter_rows,
    normalize_name,
)
from rcppml_py._io.readers.numbers import MISSING_TOKENS, NumberParser, is_number, is_text
from rcppml_py._io.readers.records import Record, detect_separator, iter_records
from rcppml_py._io.readers.table_body import BodyParser, TableBody
from rcppml_py._io.readers.table_columns import TableColumns, classify_columns, has_row_names
from rcppml_py._io.readers.table_header import TableHeader, find_header
from rcppml_py._io.readers.table_margins import build_table_matrix
from rcppml_py._io.readers.table_options import TableOptions

_SAMPLE_RECORDS = 50
_SAMPLE_VALUES = 10_000


def read_table(path: Path, name: str | None, options: TableOptions, is_sparse: bool) -> Any:
    encoding = options.encoding
    try:
        with open_text(path, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding) as file:
            return _parse_lines(file, name, options, is_sparse)
    except UnicodeError as error:
        cause = "" if isinstance(error, UnicodeDecodeError) else f" ({error})"
        raise ValueError(
            f'it is not {encoding} text{cause}; pass encoding= to read_matrix, such as "cp1252" or "utf-16", '
            "or check that its file extension is that of a supported format"
        ) from error


def read_sheet(path: Path, name: str | None, options: TableOptions, is_sparse: bool) -> Any:
    if options.sep is not None or options.encoding != "utf-8":
        raise ValueError("sep and encoding apply to text tables, not to a workbook")
    try:
        workbook = pd.ExcelFile(path, engine="openpyxl")
    except (KeyError, OSError, SyntaxError) as error:
        raise ValueError(f"it is not a readable .xlsx workbook ({error})") from error
    with workbook:
        first_rows = pd.read_excel(workbook, None, header=None, nrows=_SAMPLE_RECORDS)
        titles = [title for title, rows in first_rows.items() if rows.size]
        title = select_object_name(name, titles, "sheet with values")
        cells = pd.read_excel(workbook, title, header=None, dtype=object, na_filter=False)
    # The comma makes the point the decimal mark of numeric cells.
    lines = io.StringIO(cells.to_csv(header=False, index=False), newline=None)
    return _parse_lines(lines, None, replace(options, sep=","), is_sparse)


def _parse_lines(lines: Iterable[str], name: str | None, options: TableOptions, is_sparse: bool) -> Any:
    records = iter_records(lines, options.get_skipped_lines())
    sample = _take_sample(records)
    sep, na_values = options.sep or detect_separator(sample), set(options.na_values)
    header = find_header(sample, sep, options.header, na_values)
    columns = classify_columns(header, options)
    if not columns.data and columns.annotations:
        raise ValueError("it has names but no numeric columns; pass sep= or columns= to read_matrix")
    if name is not None and not columns.is_mothur:
        raise ValueError(f"name={name!r} applies to no text table other than mothur's")
    values = (row[index] for row in header.rows for index in columns.data)
    numbers = NumberParser(sep, options.decimal, islice(values, _SAMPLE_VALUES))
    required_columns = (index for index, text in enumerate(columns.names) if text or header.names is None)
    used_columns = (index for index in columns.data if any(row[index] for row in header.rows))
    min_field_count = max(chain(required_columns, used_columns), default=0) + 1
    parser = BodyParser(sep, columns, numbers, na_values, min_field_count)
    body = parser.parse_records(chain(sample[header.first_data_index :], records), is_sparse)
    if columns.is_mothur:
        body = _select_mothur_label(body, name)
    matrix = _assemble_matrix(body, header, columns, parser, options)
    numbers.check_decimal_marks()
    return transpose_matrix(matrix) if columns.is_mothur else matrix


def _take_sample(records: Iterator[Record]) -> list[Record]:
    sample, count = [], 0
    for record in records:
        sample.append(record)
        count += not record.is_comment
        if count == _SAMPLE_RECORDS:
            break
    if not sample:
        raise ValueError("it has no rows of numbers")
    return sample


def _select_mothur_label(body: TableBody, name: str | None) -> TableBody:
    """A .shared file repeats its samples for each distance cutoff."""
    if 0 not in body.text:
        return body
    rows = np.flatnonzero(body.text[0] == select_object_name(name, list(body.text[0].unique()), "label"))
    text = body.text.iloc[rows].reset_index(drop=True)
    return TableBody(body.values[rows], text, [body.line_numbers[row] for row in rows])


def _assemble_matrix(
    body: TableBody, header: TableHeader, columns: TableColumns, parser: BodyParser, options: TableOptions
) -> Any:
    values, indices = _drop_empty_columns(body.values, header, columns)
    rownames = None if columns.label is None else body.text[columns.label].tolist()
    if header.ambiguity and not find_counter_rows(rownames or []):
        raise ValueError(header.ambiguity)
    annotations = _convert_annotations(body, columns)
    if columns.label is not None and rownames is not None:
        label_name = None if header.names is None else columns.names[columns.label]
        if not any(rownames):
            rownames = None
        elif columns.is_label_inferred and not has_row_names(rownames, label_name):
            fields = zip(rownames, body.line_numbers, strict=True)
            first_column = np.array([parser.parse_field(*field, columns.label) for field in fields])
            if sparse.issparse(values):
                values = sparse.hstack([sparse.csr_array(first_column[:, None]), values], format="csr")
            else:
                values = np.column_stack([first_column, values])
            indices, rownames = [columns.label, *indices], None
        elif not isinstance(options.row_names, str):
            text = body.text.rename(columns=dict(enumerate(columns.names)))
            if combined_labels := combine_labels(text):
                annotations.insert(0, label_name or "label", rownames, allow_duplicates=True)
                rownames = combined_labels
    if not indices:
        raise ValueError("it has names but no numeric columns; pass sep= to read_matrix")
    colnames = None if header.names is None else [columns.names[index] for index in indices]
    if rownames and colnames and options.header is None:
        _check_single_header(body, rownames, colnames)
    keeps_columns = options.columns is not None or options.annotations is not None
    return build_table_matrix(values, rownames, colnames, annotations, keeps_columns)


def _drop_empty_columns(values: Any, header: TableHeader, columns: TableColumns) -> tuple[Any, list[int]]:
    """Drop the columns without a name or a value; without a header, only those at either end."""
    is_retained = np.ones(len(columns.data), bool)
    for position, index in enumerate(columns.data):
        if columns.names[index] or any(row[index] for row in header.rows):
            continue
        column = values[:, [position]]
        is_retained[position] = not np.isnan(column.toarray() if sparse.issparse(column) else column).all()
        if is_retained[position] and header.names is not None and index >= len(header.names):
            raise ValueError(f"its header has {len(header.names)} fields, but some lines have more values")
    if header.names is None and is_retained.any():
        first, last = np.flatnonzero(is_retained)[[0, -1]]
        is_retained[first:last] = True
    positions = np.flatnonzero(is_retained)
    return values if is_retained.all() else values[:, positions], [columns.data[i] for i in positions]


def _convert_annotations(body: TableBody, columns: TableColumns) -> pd.DataFrame:
    converted: dict[int, Any] = {}
    for index in columns.annotations:
        column = body.text[index]
        fields = column.unique()
        if index in columns.inferred_text and sum(map(is_number, fields)) > sum(map(is_text, fields)):
            raise ValueError(
                f"its column {columns.describe_column(index)} has both text and numbers; pass annotations= "
                "or columns= to read_matrix to exclude it, or na_values= to read the text as missing values"
            )
        if columns.names[index] or any(fields):
            numbers = pd.to_numeric(column, errors="coerce")
            is_numeric = (numbers.notna() | column.isin(MISSING_TOKENS)).all() and numbers.notna().any()
            converted[index] = numbers if is_numeric and not column.str.match(r"0\d").any() else column
    frame = pd.DataFrame(converted, body.text.index)
    return frame.set_axis([columns.names[index] or str(index) for index in converted], axis=1)


def _check_single_header(body: TableBody, rownames: list[str], colnames: list[str]) -> None:
    is_unnamed = not any(body.text.iloc[0]) and all(rownames[1:])
    has_groups = len(set(colnames)) < len(colnames) or not all(colnames)
    if is_unnamed or (has_groups and SECOND_HEADER_NAME.fullmatch(normalize_name(rownames[0]))):
        line_number = body.line_numbers[0]
        raise ValueError(
            f"line {line_number} could be a second header row; pass skip_lines=[{line_number}] to "
            "read_matrix to exclude it, or header=True to read it as data"
        )
