"""Classifies a table's columns as row names, annotations or data."""

import re
from dataclasses import dataclass

from rcppml_py._io.readers import conventions
from rcppml_py._io.readers.conventions import is_identifier_name, is_label_name, normalize_name
from rcppml_py._io.readers.numbers import MISSING_TOKENS, is_number, is_text
from rcppml_py._io.readers.table_header import TableHeader, is_increasing_sequence
from rcppml_py._io.readers.table_options import TableOptions, select_columns

# Cover codes, flags, detection limits and numbers with units are invalid data rather than annotations.
_VALUE_LIKE = re.compile(
    r"[-+.*?rx]|(?i:n\.?[ad]\.?|true|false)|#.*[!?]"
    r"|(?!\d+\.\d+\.\d+$)[<>~$€£(]?\s*[-+]?[\d.,]+\s*\D{0,3}"  # but not a date such as 13.05.2020
)


@dataclass(frozen=True)
class TableColumns:
    names: list[str]  # one per field; "" if it has none
    label: int | None  # the column of row names
    is_label_inferred: bool  # if so, `has_row_names` decides on all of its values whether it is data
    annotations: list[int]
    data: list[int]
    inferred_text: list[int]  # the annotations that only the sample's values identify
    is_mothur: bool

    def describe_column(self, index: int) -> str:
        return repr(self.names[index]) if self.names[index] else f"{index} (0-based)"


def classify_columns(header: TableHeader, options: TableOptions) -> TableColumns:
    names = ((header.names or []) + [""] * header.field_count)[: header.field_count]
    keys, columns = list(map(normalize_name, names)), list(zip(*header.rows, strict=True))
    is_mothur = bool(conventions.MOTHUR_HEADER.fullmatch(" ".join(keys[:3])))
    first = next((index for index, column in enumerate(columns) if names[index] or any(column)), 0)
    label: int | None = 1 if is_mothur else first
    if isinstance(options.row_names, str):
        label = select_columns("row_names", options.row_names, names)[0]
    elif options.row_names is False:
        label = None
    elif options.row_names is None and names[first] and not is_label_name(names[first]) and not is_mothur:
        has_last_labels = is_label_name(names[-1]) and _is_text_column(columns[-1])
        if (
            has_last_labels
            and not any(map(is_text, columns[first]))
            and not is_increasing_sequence(list(columns[first]))
        ):
            label = len(names) - 1
    inferred_text: list[int] = []
    is_label_inferred = options.row_names is None and options.columns is None and not is_mothur
    if options.columns is not None:
        data = select_columns("columns", options.columns, names)
        if label in data and options.row_names is not None:
            raise ValueError(f"columns includes column {label} (0-based), which holds the row names")
        label = None if label in data else label
    else:
        candidates = [index for index in range(len(names)) if index != label]
        if options.annotations is not None:
            excluded = set(select_columns("annotations", options.annotations, names))
            is_label_inferred &= label not in excluded
        else:
            _reject_several_measures(names, keys)
            excluded = _find_named_annotations(names, keys, columns, label)
            is_label_inferred &= label == first and not (
                conventions.ANNOTATION_NAME.fullmatch(keys[first]) or keys[first] == "chr"
            )
        excluded |= {0, 2} if is_mothur else set()
        if header.ambiguity and len(columns) > 2 and not any(columns[1]):  # HTSeq's --additional-attr
            excluded.add(1)
            inferred_text.append(1)
        for indices in candidates, candidates[::-1]:  # text between data columns is an error
            text_indices = _find_leading_text(names, columns, [i for i in indices if i not in excluded])
            excluded.update(text_indices)
            inferred_text += text_indices
        data = [index for index in candidates if index not in excluded]
    annotations = sorted(set(range(len(names))) - {*data, label})
    return TableColumns(names, label, is_label_inferred, annotations, data, inferred_text, is_mothur)


def _reject_several_measures(names: list[str], keys: list[str]) -> None:
    """Salmon, kallisto, RSEM and StringTie write one sample in several units."""
    measures = [
        name for name, key in zip(names, keys, strict=True) if conventions.MEASURE_NAME.fullmatch(key)
    ]
    if len(measures) > 1:
        raise ValueError(
            f"its columns {measures} measure one sample in different units; "
            "select one by passing columns= to read_matrix"
        )


def _find_leading_text(names: list[str], columns: list[tuple[str, ...]], indices: list[int]) -> list[int]:
    """Return the text columns with which `indices` starts.

    A column whose sampled fields are all missing is text if it is named as a taxonomic rank, or if a text
    column separates it from the data.
    """
    text_indices: list[int] = []
    missing_indices: list[int] = []
    for index in indices:
        is_missing = MISSING_TOKENS.issuperset(columns[index])
        is_rank = is_missing and conventions.RANK_NAME.fullmatch(normalize_name(names[index]))
        if is_rank or _is_text_column(columns[index]):
            text_indices += [*missing_indices, index]
            missing_indices.clear()
        elif not is_missing:
            break
        elif names[index] or any(columns[index]):
            missing_indices.append(index)
    return text_indices


def _is_text_column(fields: tuple[str, ...]) -> bool:
    if not any(map(is_text, set(fields))):
        return False
    text_count = sum(is_text(field) and not _VALUE_LIKE.fullmatch(field) for field in fields)
    number_count = sum(map(is_number, fields))
    return text_count > 4 * number_count and (text_count > 1 or len(fields) > 1)


def _find_named_annotations(
    names: list[str], keys: list[str], columns: list[tuple[str, ...]], label: int | None
) -> set[int]:
    """Search the columns before and after the data; a sample between others can have any name."""
    is_genomic = any(map(conventions.GENOMIC_CONTEXT_NAME.fullmatch, keys[:4] + keys[-4:]))
    is_genomic |= label is not None and columns[label][0].startswith("ENS")
    # LAT alone is a gene.
    coordinates = filter(None, map(conventions.COORDINATE_NAME.fullmatch, keys))
    has_coordinates = len({match.lastindex for match in coordinates}) == 2
    # Each of Chr, Start and GC can also name a sample, but not together.
    has_ranges = any(map(conventions.POSITION_NAME.fullmatch, keys)) and any(
        conventions.CHROMOSOME_NAME.fullmatch(key) or key == "strand" for key in keys
    )
    annotations: set[int] = set()
    ambiguous: set[int] = set()
    for indices in range(len(keys)), reversed(range(len(keys))):
        for index in indices:
            key = keys[index]
            if index == label or (not key and not any(columns[index])):
                continue
            is_coordinate = has_coordinates and conventions.COORDINATE_NAME.fullmatch(key)
            is_confidence = key == "confidence" and any(map(conventions.TAXONOMY_NAME.fullmatch, keys))
            if (
                is_coordinate
                or is_confidence
                or conventions.ANNOTATION_NAME.fullmatch(key)
                or conventions.is_standard_identifier_name(names[index])
            ):
                annotations.add(index)
            elif conventions.LENGTH_NAME.fullmatch(key):
                (annotations if is_genomic else ambiguous).add(index)
            elif (
                key == "chr"
                or conventions.POSITION_NAME.fullmatch(key)
                or (is_genomic and conventions.GENOMIC_NAME.fullmatch(key))
            ):
                (annotations if has_ranges or _is_text_column(columns[index]) else ambiguous).add(index)
            elif is_identifier_name(names[index]) or conventions.DATE_NAME.fullmatch(key):
                (annotations if any(map(is_text, columns[index])) else ambiguous).add(index)
            elif has_coordinates and conventions.SITE_NAME.fullmatch(key):
                has_counts = all(field.isdecimal() for column in columns[-3:] for field in column)
                (annotations if has_counts and len(keys) - index > 3 else ambiguous).add(index)
            elif not _is_text_column(columns[index]):
                break
    if ambiguous:
        ambiguous_names = [names[index] for index in sorted(ambiguous)]
        all_names = [names[index] for index in sorted(ambiguous | annotations)]
        raise ValueError(
            f"its columns {ambiguous_names} could be annotations or data; pass annotations={all_names} to "
            "read_matrix to exclude them, or annotations=[] to read every numeric column as data"
        )
    return annotations


def has_row_names(labels: list[str], column_name: str | None) -> bool:
    """`column_name` is None if the table has no header."""
    if column_name == "" or (column_name and is_identifier_name(column_name)):
        return True
    text_labels = [label for label in labels if is_text(label)]
    if 2 * len(text_labels) > sum(map(bool, labels)):
        return True
    are_ids = len(set(labels)) == len(labels) > 1 and all(map(str.isdecimal, labels))
    are_ids &= column_name is not None or is_increasing_sequence(labels)
    if text_labels or are_ids or (column_name and is_label_name(column_name)):
        raise ValueError(
            f"its first column ({', '.join([*labels[:3], *text_labels[:1]])}, ...) could be row names or "
            "data; pass row_names=True or row_names=False to read_matrix"
        )
    return False
