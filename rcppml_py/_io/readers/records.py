"""Splits a text table into numbered records, and detects its separator."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from rcppml_py._io.readers.conventions import is_label_name
from rcppml_py._io.readers.numbers import is_text

_SEPARATORS = "\t", ";", ",", "|", " "
_MAX_LINES_PER_RECORD = 100
_SAMPLE_FIELDS = 100  # at each end of a record, to detect the separator
_OPEN_QUOTE = re.compile(r'(?:^|[\t;,| ])"(?:[^"]|"")*+$')
_BLANK = re.compile(r'(?:[\s;,|]|"")*+')
_COMMENT = re.compile(r'\s*"?(?:#(?!N/A)|![A-Za-z^])')  # "!" marks the metadata of a GEO series matrix
# A name such as "#12" and its values.
_NUMBERED_ROW = re.compile(r'"?#(?:(\S[^\t;,|]*+)[\t;,|]|(\d\S*+) )(?:[-+\d.eE\s;,|"]|NA)*+')
# Either a number with a decimal comma, or a name that ends in digits and an integer.
_DECIMAL_COMMA_ROW = re.compile(r'(?:[^\s",]++ ++(?:\d++ ++)*+)?-?\d+,\d+\s*')


class Record(NamedTuple):
    line_number: int
    text: str
    follows_blank_line: bool

    @property
    def is_comment(self) -> bool:
        if not _COMMENT.match(self.text):
            return False
        row = _NUMBERED_ROW.fullmatch(self.text)
        return not row or is_label_name(row[1] or row[2])


def iter_records(lines: Iterable[str], skipped_lines: Collection[int]) -> Iterator[Record]:
    """Yield the non-blank records. A quoted field may span lines."""
    numbered_lines, follows_blank_line = enumerate(lines, 1), False
    for line_number, line in numbered_lines:
        if line_number in skipped_lines:
            continue
        if "\0" in line:
            raise UnicodeError(f"line {line_number} contains a NUL character")
        if _BLANK.fullmatch(line.rstrip("\x1a")):
            follows_blank_line = True
            continue
        if '"' in line and _has_odd_quote_count(line) and _OPEN_QUOTE.search(line) and line[0] not in "#!":
            for _ in range(_MAX_LINES_PER_RECORD):
                line += next(numbered_lines, (0, ""))[1]
                if not _has_odd_quote_count(line):
                    break
            else:
                raise ValueError(f"line {line_number} has an unclosed quote")
        yield Record(line_number, line.rstrip("\n"), follows_blank_line)
        follows_blank_line = False


def _has_odd_quote_count(text: str) -> bool:
    return (text.count('"') - text.count('\\"')) % 2 == 1


def normalize_record(text: str, sep: str) -> str:
    if sep.isspace() and "\\" in text:  # R's write.table escapes quotes with a backslash
        text = text.replace('\\"', '""')
    if sep == " ":
        return text.strip()
    return _remove_redundant_quotes(text, sep) if text[:1] == '"' == text[-1:] else text


def _remove_redundant_quotes(text: str, sep: str) -> str:
    """Unquote a record whose fields are all quoted, unless one contains a separator or a quote."""
    sep_count = text.count(sep)
    if text.count('"') == 2 * sep_count + 2 and text.count(f'"{sep}"', 1, -1) == sep_count:
        return text.translate({ord('"'): None})
    return text


def split_fields(text: str, sep: str) -> list[str]:
    text = normalize_record(text, sep)
    if '"' in text or sep == " ":
        return [field.strip() for field in next(csv.reader([text], delimiter=sep, skipinitialspace=True))]
    return [field.strip() for field in text.split(sep)]


def count_fields(text: str, sep: str) -> int:
    """Count without splitting the record, unless it is padded or has a quote within a field."""
    parts = text.split('"') if '"' in text else [text]  # alternately outside and inside quotes
    if (sep == " " and "  " in text) or any(part and part[-1] != sep for part in parts[:-1:2]):
        return len(split_fields(text, sep))
    return 1 + sum(part.count(sep) for part in parts[::2])


def detect_separator(sample: list[Record]) -> str:
    """Return the separator that yields numeric fields and the most records of equal width."""
    texts = [record.text for record in sample if not record.is_comment][:30]
    if len(texts) > 1 and "," not in texts[0] and all(map(_DECIMAL_COMMA_ROW.fullmatch, texts[1:])):
        other_sep = " " if " " in texts[1].strip() else ";"
        raise ValueError(
            f'its commas could be decimal marks or follow row names; pass sep="{other_sep}" or sep="," to '
            "read_matrix"
        )

    def score_separator(sep: str) -> tuple[bool, int]:
        rows = [split_fields(text, sep) for text in texts if sep in text]
        rows = [fields for fields in rows if len(fields) > 1]
        ends = (fields[:_SAMPLE_FIELDS] + fields[-_SAMPLE_FIELDS:] for fields in rows)
        numeric_count = sum(not all(map(is_text, fields)) for fields in ends)
        if not numeric_count or not any(sep in text for text in texts[1:] or texts):
            return False, 0
        width = get_modal_width(rows)
        # R's write.table omits the header of the row names, which leaves one column's without a separator.
        has_single_name = width == 2 and sep not in texts[0]
        record_count = has_single_name + sum(width - len(fields) in (0, 1) for fields in rows)
        return 2 * numeric_count >= len(rows), record_count

    return max(_SEPARATORS, key=score_separator)


def get_modal_width(rows: list[list[str]]) -> int:
    """Return the most common field count of the rows with numbers, or the larger one of a tie."""
    numeric_rows = [fields for fields in rows if not all(map(is_text, filter(None, fields)))]
    counts = Counter(map(len, numeric_rows or rows))
    return max(counts, key=lambda width: (counts[width], width))
