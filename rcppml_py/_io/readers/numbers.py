"""Selects a table's decimal mark, and parses the fields that pandas leaves as text."""

import re
from collections.abc import Iterable

import numpy as np

from rcppml_py._utils.validation import check_choice

MISSING_TOKENS = frozenset(("", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL"))
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’ \xa0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_OTHER_MARK = {".": ",", ",": "."}


def parse_number(field: str) -> float | None:
    """Return None for text. A single point or comma is a decimal mark."""
    field = field.strip().replace("\N{MINUS SIGN}", "-")
    if field in MISSING_TOKENS:
        return np.nan
    if separator := _get_thousands_separator(field):
        field = field.replace(separator, "")
    try:
        return None if "_" in field else float(field.replace(",", "."))  # Python reads 1_2 as 12
    except ValueError:
        return None


def is_text(field: str) -> bool:
    return not field.replace(".", "", 1).isdecimal() and parse_number(field) is None


def is_number(field: str) -> bool:
    return field not in MISSING_TOKENS and not is_text(field)


def _get_thousands_separator(field: str) -> str | None:
    """Return the separator if it cannot be a decimal mark."""
    match = _GROUPED.fullmatch(field)
    return match[1] if match and not _AMBIGUOUS.fullmatch(field) else None


class NumberParser:
    """Parses fields, and records the evidence on whether a point or comma separates thousands."""

    def __init__(self, sep: str, decimal: str | None, sample: Iterable[str]) -> None:
        sample = set(sample)
        fields = {field for field in sample if ("," in field or "." in field) and is_number(field)}
        separators = {_get_thousands_separator(field) for field in fields}
        marks = {_OTHER_MARK[separator] for separator in separators if separator in (",", ".")}
        self._is_mark_known = decimal is not None or len(marks) == 1
        if not marks:
            marks = {"," if "," in field else "." for field in fields if not _AMBIGUOUS.fullmatch(field)}
        # A format with three fixed decimals would write 7 as 7.000, so 1.500 beside 7 could be 1500.
        has_grouping_points = any(x.isdecimal() and int(x) for x in sample) and any(
            "." in field and field.endswith("0") for field in fields
        )
        default_mark = "," if sep == ";" or (has_grouping_points and sep != ",") else "."
        inferred_mark = marks.pop() if len(marks) == 1 else default_mark
        self.decimal = inferred_mark if decimal is None else check_choice("decimal", decimal, (".", ","))
        self._first_occurrences: dict[str, str] = {}
        self._has_other_decimal_mark = False

    def has_mark(self, mark: str) -> bool:
        return mark in self._first_occurrences

    def record_mark(self, mark: str, field: str, line_number: int) -> None:
        self._first_occurrences.setdefault(mark, f"{field!r} on line {line_number}")

    def parse_field(self, field: str, line_number: int, column_name: str) -> float:
        field, other_mark = field.strip().replace("\N{MINUS SIGN}", "-"), _OTHER_MARK[self.decimal]
        if self._is_mark_known and other_mark in field and _AMBIGUOUS.fullmatch(field):
            return float(field.replace(other_mark, ""))
        value = parse_number(field)
        if value is None:
            raise ValueError(
                f"{field!r} on line {line_number}, in column {column_name}, is not a number; correct it, or "
                "pass annotations= to exclude the column, skip_lines= to exclude the line, or na_values= to "
                "read it as a missing value"
            )
        separator = _get_thousands_separator(field)
        for mark in ".,":
            if mark in field:
                implied_mark = _OTHER_MARK[mark] if mark == separator else mark
                self.record_mark(implied_mark, field, line_number)
                self._has_other_decimal_mark |= implied_mark == other_mark and not _AMBIGUOUS.fullmatch(field)
        return value

    def check_decimal_marks(self) -> None:
        other_mark = _OTHER_MARK[self.decimal]
        if other_mark not in self._first_occurrences:
            return
        if len(self._first_occurrences) == 2:
            occurrences = " and ".join(sorted(self._first_occurrences.values()))
            raise ValueError(
                f"it has both {occurrences}; use one decimal mark, or pass decimal= to read_matrix if the "
                "other mark separates thousands"
            )
        occurrence = self._first_occurrences[other_mark]
        if self._is_mark_known:
            raise ValueError(f'{occurrence} does not have the decimal mark "{self.decimal}"')
        if not self._has_other_decimal_mark:
            raise ValueError(
                f'in {occurrence}, "{other_mark}" could separate thousands; pass decimal="{self.decimal}" to '
                f'read_matrix if it does, or decimal="{other_mark}" if it is the decimal mark'
            )
