"""Split separated values into rows, whatever the separator and the way of quoting."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from embalign.errors import InputError

Rows = list[list[str]]

# The rarer a separator is within cells, the earlier it stands: the first wins a tie.
SEPARATORS = "\t;|,"
_QUOTINGS: list[dict[str, Any]] = [{}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE}]
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;,]*\r?\n', re.IGNORECASE)
_SAMPLE_ROWS = 50

csv.field_size_limit(2**31 - 1)


def split_rows(text: str, name: str = "the table") -> Rows:
    """Every row as written, empty and ragged ones too. Text without a separator gives one cell a row."""
    text, separator = without_separator_line(text)
    separator = separator or find_separator(text)
    failure = ""
    for quoting in _QUOTINGS:
        reader = _reader(text, separator, quoting)
        rows: Rows = []
        start = 1
        try:
            for row in reader:
                rows.append(row)
                start = reader.line_num + 1
        except csv.Error:
            failure = failure or f"The quotation marks in line {start:,} of {name} do not pair up."
            continue
        # Another way of quoting is believed only where it makes a regular table.
        if not failure or _regularity(rows) > 0.9 or separator is None:
            return rows
    raise InputError(f"{failure} The file may be cut short. Mend that line, or save the table again as CSV or Excel.")


def without_separator_line(text: str) -> tuple[str, str | None]:
    """Excel's `sep=;` line taken off, and the separator that it names."""
    stated = _SEPARATOR_LINE.match(text)
    return (text[stated.end() :], stated[1]) if stated and stated[1] not in '"\\ \r' else (text, None)


def find_separator(text: str) -> str | None:
    """The separator that gives most of the first rows one width, or else one that divides the first row."""
    samples = {separator: _sample(text, separator) for separator in SEPARATORS}
    shares = {separator: _regularity(rows) for separator, rows in samples.items()}
    best = max(SEPARATORS, key=lambda separator: shares[separator])
    if shares[best] >= 0.5:
        return best
    return next((separator for separator, rows in samples.items() if rows and len(rows[0]) > 1), None)


def _regularity(rows: Rows) -> float:
    """The share of rows that have the commonest width above one."""
    widths = Counter(len(row) for row in rows if row)
    width = max((width for width in widths if width > 1), key=widths.__getitem__, default=0)
    return widths[width] / max(widths.total(), 1)


def _sample(text: str, separator: str) -> Rows:
    for quoting in _QUOTINGS:
        try:
            rows = list(islice(filter(None, _reader(text, separator, quoting)), _SAMPLE_ROWS))
        except csv.Error:
            continue
        # Lines that begin with a quote yet will not parse with quotes have some other separator.
        quoted = sum(row[0].startswith('"') for row in rows)
        return [] if "quoting" in quoting and quoted > len(rows) / 2 else rows
    return []


def _reader(text: str, separator: str | None, quoting: dict[str, Any]) -> Any:
    return csv.reader(_lines(text), delimiter=separator or "\x1f", strict=True, skipinitialspace=True, **quoting)


def _lines(text: str) -> Iterator[str]:
    """Lines with their ends, without the fourfold copy that StringIO makes."""
    end = "\n" if "\n" in text else "\r"
    start = 0
    while start < len(text):
        stop = text.find(end, start) + 1 or len(text)
        line = text[start:stop]
        yield from re.split(r"(?<=\r)(?=[^\n])", line) if line.find("\r", 0, -2) >= 0 else [line]
        start = stop
