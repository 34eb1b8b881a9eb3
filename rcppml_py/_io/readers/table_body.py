"""Splits a table's data lines into text and numbers, one row block at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._io.readers.number_blocks import map_blocks, parse_number_block
from rcppml_py._io.readers.numbers import MISSING_TOKENS, NumberParser, is_text
from rcppml_py._io.readers.records import Record, count_fields, normalize_record, split_fields
from rcppml_py._io.readers.table_columns import TableColumns
from rcppml_py._utils.types import Floats

_FIELDS_PER_BLOCK = 2**19
_SPARSE_BLOCK_DIVISOR = 4  # smaller blocks lower the peak memory, at some cost in speed
_JOIN_SEPARATOR = "\x01"  # between fields that may contain the table's separator


@dataclass(frozen=True)
class TableBody:
    values: Any  # a float64 array, dense or CSR
    text: pd.DataFrame  # the label and annotation columns, keyed by their index in the file
    line_numbers: list[int]


class _RowBlock(NamedTuple):
    text_fields: list[Any]  # of each row, by the column's index in the file
    lines: list[str]  # each row's data fields, joined by `sep`
    sep: str
    line_numbers: list[int]


@dataclass(frozen=True)
class BodyParser:
    sep: str
    columns: TableColumns
    numbers: NumberParser
    na_values: set[str]
    min_field_count: int

    def parse_records(self, records: Iterable[Record], is_sparse: bool) -> TableBody:
        columns = self.columns
        text_columns = columns.annotations if columns.label is None else [columns.label, *columns.annotations]
        field_count = _FIELDS_PER_BLOCK // (_SPARSE_BLOCK_DIVISOR if is_sparse else 1)
        row_count = max(1, field_count // len(columns.names))
        sparse_blocks, text_rows, line_numbers = list[Any](), list[list[str]](), list[int]()
        dense_buffer = bytearray()  # grows by reallocation, whereas concatenation would double the memory
        blocks = map(self._split_block, batched(self._iter_data_records(records), row_count))
        for block, vector in map_blocks(self._parse_block, blocks):
            values = self._finish_block(block, vector)
            if is_sparse:
                sparse_blocks.append(sparse.csr_array(values))
            else:
                dense_buffer += values.data
            text_rows += ([row[index] for index in text_columns] for row in block.text_fields)
            line_numbers += block.line_numbers
        if not line_numbers:
            raise ValueError("it has no rows of numbers")
        text = pd.DataFrame(text_rows, columns=text_columns, dtype=str)
        if is_sparse:
            return TableBody(sparse.vstack(sparse_blocks, format="csr"), text, line_numbers)
        shape = len(line_numbers), len(columns.data)
        return TableBody(np.frombuffer(dense_buffer).reshape(shape), text, line_numbers)

    def _iter_data_records(self, records: Iterable[Record]) -> Iterator[Record]:
        """Skip comments, and the notes that follow the table after a blank line."""
        notes: list[Record] = []
        for record in records:
            record = record._replace(text=normalize_record(record.text, self.sep))
            if record.is_comment or record.follows_blank_line or notes:
                fields = split_fields(record.text, self.sep)
                has_values = len(fields) >= self.min_field_count and any(fields[1:])
                if record.is_comment and (not has_values or all(map(is_text, filter(None, fields[1:])))):
                    continue
                is_text_only = all(map(is_text, filter(None, fields)))
                if not record.is_comment and not has_values and is_text_only and len(self.columns.names) > 1:
                    notes.append(record)
                    continue
            yield from map(self._check_field_count, (*notes, record))
            notes.clear()

    def _check_field_count(self, record: Record) -> Record:
        count, expected_count = count_fields(record.text, self.sep), len(self.columns.names)
        if self.min_field_count <= count <= expected_count:
            return record
        if count > expected_count and record.text.rstrip(" ").endswith(self.sep * (count - expected_count)):
            return record._replace(text=record.text.rstrip(" ")[: expected_count - count])
        raise ValueError(
            f"line {record.line_number} has {count} fields, but the table has {expected_count}; check that "
            f"the file is not truncated, or pass skip_lines=[{record.line_number}] to read_matrix"
        )

    def _split_block(self, records: tuple[Record, ...]) -> _RowBlock:
        data, width, sep = self.columns.data, len(self.columns.names), self.sep
        numbers = [record.line_number for record in records]
        if data and data == list(range(data[0], data[-1] + 1)):
            field = rf' *(?:"(?:[^"]|"")*+")?[^{re.escape(sep)}]*+{re.escape(sep)}'
            prefix_pattern = re.compile(f"(?:{field}){{{data[0]}}}")
            parts = [self._slice_record(record.text, prefix_pattern) for record in records]
            if len(sliced := list(filter(None, parts))) == len(parts):
                return _RowBlock([part[0] for part in sliced], [part[1] for part in sliced], sep, numbers)
        rows = [(split_fields(record.text, sep) + [""] * width)[:width] for record in records]
        lines = [_JOIN_SEPARATOR.join([row[index] for index in data]) for row in rows]
        return _RowBlock(rows, lines, _JOIN_SEPARATOR, numbers)

    def _slice_record(self, text: str, prefix_pattern: re.Pattern[str]) -> tuple[dict[int, str], str] | None:
        """Cut out adjacent data fields without splitting them; None if quotes or padding prevent it."""
        sep, width = self.sep, len(self.columns.names)
        start, stop = self.columns.data[0], self.columns.data[-1] + 1
        if not (prefix := prefix_pattern.match(text)) or (sep == " " and "  " in text):
            return None
        remainder, quoted_suffix = text[prefix.end() :], []
        if (quote_index := remainder.find('"')) >= 0:
            end = remainder.rfind(sep, 0, quote_index)
            remainder, quoted_suffix = remainder[:end], split_fields(remainder[end + 1 :], sep)
            if end < 0 or len(quoted_suffix) > width - stop or count_fields(text, sep) < width:
                return None
        elif self.min_field_count < width:
            remainder += sep * (width - 1 - start - remainder.count(sep))
        values, *suffix = remainder.rsplit(sep, width - stop - len(quoted_suffix))
        fields = dict(enumerate(split_fields(prefix[0], sep) if start else ()))
        return fields | dict(enumerate(map(str.strip, suffix + quoted_suffix), stop)), values

    def _parse_block(self, block: _RowBlock) -> Floats | None:
        """Return None if the block needs the field parser. Runs on any thread, so it changes no state."""
        mark = self.numbers.decimal
        if mark == block.sep and any("." in line for line in block.lines):
            return None
        return parse_number_block(block.lines, block.sep, mark, MISSING_TOKENS | self.na_values)

    def _finish_block(self, block: _RowBlock, vector: Floats | None) -> Floats:
        data, mark, sep = self.columns.data, self.numbers.decimal, block.sep
        if not data:
            return np.empty((len(block.lines), 0))
        numbered_lines = zip(block.line_numbers, block.lines, strict=True)
        if vector is None:
            vector = np.array(
                [
                    self.parse_field(field, number, index)
                    for number, line in numbered_lines
                    for field, index in zip(line.split(sep), data, strict=True)
                ]
            )
        elif mark != sep and not self.numbers.has_mark(mark):
            for number, line in numbered_lines:
                if mark in line:
                    field = next(field for field in line.split(sep) if mark in field)
                    if field.strip() not in self.na_values:
                        self.numbers.record_mark(mark, field.strip(), number)
                        break
        return vector.reshape(len(block.lines), len(data))

    def parse_field(self, field: str, line_number: int, index: int) -> float:
        if field.strip() in self.na_values:
            return np.nan
        if field.isascii() and field.isdecimal():
            return float(field)
        return self.numbers.parse_field(field, line_number, self.columns.describe_column(index))
