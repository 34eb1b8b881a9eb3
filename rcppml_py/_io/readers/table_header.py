"""Finds a table's title, comments and header in its first records."""

from dataclasses import dataclass

import numpy as np

from rcppml_py._io.readers.conventions import STAR_COLUMNS, find_counter_rows, is_label_name, is_star_table
from rcppml_py._io.readers.numbers import is_number, is_text, parse_number
from rcppml_py._io.readers.records import Record, get_modal_width, split_fields


@dataclass(frozen=True)
class TableHeader:
    names: list[str] | None  # one per field; shorter if the data lines end in separators
    first_data_index: int
    field_count: int
    rows: list[list[str]]  # the sample's data rows, padded to field_count
    # The error to raise unless HTSeq's counter rows show that the table has no header.
    ambiguity: str | None = None


def find_header(sample: list[Record], sep: str, header: bool | None, na_values: set[str]) -> TableHeader:
    rows = [["NA" if x in na_values else x for x in split_fields(record.text, sep)] for record in sample]
    body = [fields for fields, record in zip(rows, sample, strict=True) if not record.is_comment] or rows
    width = get_modal_width(body[1:] or body)
    full_rows = [fields for fields in body if len(fields) == width]
    # HTSeq leaves the annotation fields of its counter rows empty.
    counters = [full_rows[index] for index in find_counter_rows([fields[0] for fields in full_rows])]
    numeric_columns = [
        index
        for index, column in enumerate(zip(*full_rows[len(full_rows) // 2 :], strict=True))
        if 2 * sum(map(is_text, set(column))) <= len(set(column) - {""})
        and all(row[index] for row in counters)
    ]
    start = _skip_preamble(sample, rows, width, numeric_columns, header)
    first_row = rows[start]
    if sample[start].is_comment and sep == " " and first_row[0] == "#":  # NumPy's savetxt
        first_row = first_row[1:]
    data_rows = [
        (fields + [""] * width)[:width]
        for fields, record in zip(rows[start + 1 :], sample[start + 1 :], strict=True)
        if len(fields) == width or (not record.is_comment and any(fields[1:]))
    ]
    ambiguity = None
    if header is None:
        if is_star_table([first_row, *data_rows]):
            return TableHeader(["", *STAR_COLUMNS], start, width, [first_row, *data_rows])
        header = sample[start].is_comment or _is_header(first_row, data_rows, width, numeric_columns)
        if header is None:
            ambiguity = (
                f"its first row ({', '.join(first_row[:4])}, ...) could be column names or data; "
                "pass header=True or header=False to read_matrix"
            )
            if not is_text(first_row[0]) or is_label_name(first_row[0]):
                raise ValueError(ambiguity)
    if not header:
        return TableHeader(None, start, width, [(first_row + [""] * width)[:width], *data_rows], ambiguity)
    if not data_rows:
        raise ValueError("it has no rows of numbers")
    name_count, value_count = _count_used_fields(first_row), max(map(_count_used_fields, data_rows))
    if len(first_row) < width and value_count == name_count + 1:
        first_row = ["", *first_row]  # R's write.table omits the header of the row names
    elif name_count > width or len(first_row) < value_count:
        raise ValueError(
            f"line {sample[start].line_number} has {len(first_row)} fields, but the following lines have "
            f"{width}; pass skip_lines= or sep= to read_matrix"
        )
    return TableHeader(first_row[:width], start + 1, width, data_rows)


def _count_used_fields(fields: list[str]) -> int:
    return next((index + 1 for index in reversed(range(len(fields))) if fields[index]), 0)


def _skip_preamble(
    sample: list[Record], rows: list[list[str]], width: int, numeric_columns: list[int], header: bool | None
) -> int:
    """Return the index of the first record that is neither a comment nor a title."""

    def has_column_names(fields: list[str]) -> bool:
        fields = ["", *fields] if len(fields) == width - 1 else fields
        names = [fields[index] for index in numeric_columns if index < len(fields)]
        text_count = sum(map(is_text, names))
        return len(fields) >= width and 2 * text_count >= len(numeric_columns) > 0

    start = next((index for index, record in enumerate(sample) if not record.is_comment), len(sample))
    if start and (start == len(sample) or not has_column_names(rows[start])):
        # The last comment can be the header, as QIIME's "#OTU ID" is, or a row whose name starts with "#".
        while start and _is_table_row(rows[start - 1], width):
            start -= 1
            if any(map(is_text, rows[start][1:])):
                return start + (header is False)
        if start < len(sample) and sample[start].is_comment:
            return start
    for index in range(start, len(sample)):
        fields = rows[index]
        value_count = sum(map(bool, fields))
        is_title = sample[index].is_comment or (
            header is not False and width > 2 and value_count == 1 and is_text(fields[0])
        )
        if not is_title and (len(fields) != width or 2 * value_count <= width + 1):
            is_title = any(
                has_column_names(later)
                and (len(set(later) - {""}) > value_count or len(fields) not in (width - 1, width))
                and not any(is_number(later[column]) for column in numeric_columns[:1] if column < len(later))
                for later in rows[index + 1 : index + 20]
            )
        if not is_title:
            return index
    raise ValueError("it has no rows of numbers")


def _is_table_row(fields: list[str], width: int) -> bool:
    is_geo_metadata = fields[0].startswith("!")
    return not is_geo_metadata and len(fields) - (fields[0] == "#") == width and any(fields[1:])


def _is_header(
    first_row: list[str], rows: list[list[str]], width: int, numeric_columns: list[int]
) -> bool | None:
    """Return None if the row could be names or data."""
    if not rows:
        return any(map(is_text, first_row))
    offset = next(index for index in range(width) if index == width - 1 or any(row[index] for row in rows))
    if len(first_row) < width or not first_row[offset]:
        return True
    if any(is_text(first_row[index]) for index in numeric_columns if index > offset or index == width - 1):
        return True
    if not set(numeric_columns) - {offset} and all(map(is_text, first_row)):
        return True
    if is_text(first_row[offset]) or is_increasing_sequence(first_row[offset:]):
        return None
    return False


def is_increasing_sequence(fields: list[str]) -> bool:
    """Detect labels such as years or wavelengths. Non-integers need more values to exclude coincidence."""
    min_length = 2 if all(map(str.isdecimal, fields)) else 5
    values = np.array(list(map(parse_number, fields)), float)
    return len(fields) >= min_length and bool((np.diff(values) > 0).all())
