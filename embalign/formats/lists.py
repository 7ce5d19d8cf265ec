"""Word lists and word pairs, typed, pasted or in a file: seeds, dictionaries, poles, glosses, spelling variants."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from typing import NamedTuple

from embalign.errors import InputError
from embalign.formats.archives import Paths
from embalign.formats.delimited import Rows, find_separator, split_rows
from embalign.formats.sheets import count_title_rows, read_content

_QUOTED = r'"[^"\r\n]+"|“[^”\r\n]+”'
_LIST_MARKS = r"\r\n\t,;，、；،"
_PAIR_MARK = re.compile(r"\s*(?:<?[-=]+>|[=→↔\t])\s*|\s+[-–—/:]\s+|:\s+")
_TIGHT_PAIR_MARK = re.compile(r"(?<=\w)[:/–](?=\w)")
_HYPHENATED = re.compile(r"\w+-\w+")
_WORD_HEADING = re.compile(r"(word|term|token|seed|lemma|type|feature|label|vocab|vocabulary)s?", re.IGNORECASE)
_PAIR_HEADING = re.compile(
    r"((source|target|src|tgt|trg|word|term|translation|gloss|meaning|variant|spelling|standard|canonical|original"
    r"|from|to|left|right|old|new|north|south|seed|pole|en|de|es|fr|ko|sv|english|german|spanish|french|korean"
    r"|swedish|italian|russian|chinese|arabic|portuguese|dutch|japanese)s?[ _]?[ab12]?[ _]?)+",
    re.IGNORECASE,
)
_PLAIN_WORDS = {"left", "right", "old", "new", "north", "south", "from", "to"}


class Unusable(NamedTuple):
    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs in the order given, the rows that hold no pair, and the header if there was one."""

    pairs: list[tuple[str, str]]
    unusable: list[Unusable]
    header: tuple[str, str] | None = None


def parse_words(text: str, known: Callable[[str], bool] | None = None) -> list[str]:
    """Distinct words in NFC, in the order typed.

    New lines, commas, semicolons and tabs divide words, which may then hold spaces. Where there are none, spaces
    divide them. Quotation marks keep anything together. Given `known`, which says whether a word exists, a phrase
    that exists stays whole, and one that does not is divided if all its parts exist.
    """
    text = unicodedata.normalize("NFC", text).strip().removeprefix("\ufeff")
    if known and text and known(text):
        return [text]
    marks = _LIST_MARKS if re.search(f"[{_LIST_MARKS}]", re.sub(_QUOTED, "", text)) else r"\s"
    words = []
    for item in re.findall(rf" *(?:{_QUOTED})(?= *(?:[{marks}]|$))|[^{marks}]+", text):
        item = item.strip()
        if re.fullmatch(_QUOTED, item):
            words.append(item[1:-1].strip())
        else:
            words += item.split() if known and not known(item) and all(map(known, item.split())) else [item]
    return list(dict.fromkeys(filter(None, words)))


def read_words(path: Paths, *, encoding: str | None = None) -> list[str]:
    """The words of a file: a typed list, or a table's column headed `word` or the like."""
    content, _ = read_content(path, encoding=encoding)
    rows = content if isinstance(content, list) else []
    if isinstance(content, str):
        with suppress(InputError):  # not a table, then
            rows = split_rows(StringIO(content, newline=""))
    rows = rows[count_title_rows(rows) :]
    column = word_column(rows[0]) if rows else None
    if column is not None:
        return list(dict.fromkeys(filter(None, (_clean(row[column]) for row in rows[1:] if len(row) > column))))
    if isinstance(content, str):
        return parse_words(content)
    return list(dict.fromkeys(filter(None, (_clean(cell) for row in rows for cell in row))))


def word_column(header: list[str]) -> int | None:
    """The first column whose heading says that it holds words."""
    return next((column for column, cell in enumerate(header) if _WORD_HEADING.fullmatch(cell.strip())), None)


def parse_pairs(text: str, *, several: bool = False) -> Pairs:
    """Pairs, one a line, divided by a tab, comma, semicolon, `=`, `->`, ` - ` or a space.

    `she:he, woman:man` on one line works too. A header such as `source, target`, a column of row numbers and further
    columns are left out. With `several`, as for a dictionary, `house = Haus, Heim` gives two pairs.
    """
    text = text.removeprefix("\ufeff")
    lines, file = re.split(r"\r\n?|\n", text), StringIO(text, newline="")
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) == 1 and (rows := _pairs_on_one_line(filled[0])):
        return _pairs(rows, several)
    if all(map(_HYPHENATED.fullmatch, filled)):
        return _pairs([line.split("-") for line in lines], several)
    marked = sum(bool(_PAIR_MARK.search(line.replace("\t", ""))) for line in filled)
    if marked <= len(filled) / 2 and find_separator(file):
        with suppress(InputError):  # a stray quotation mark costs its own line, not the list
            rows = _untitled(split_rows(file))
            return _pairs([_split_line(row[0]) if len(row) == 1 else row for row in rows], several)
    return _pairs(list(map(_split_line, lines)), several)


def read_pairs(path: Paths, *, encoding: str | None = None, several: bool = False) -> Pairs:
    """As `parse_pairs`, for a text file or any table file."""
    content, _ = read_content(path, encoding=encoding)
    return parse_pairs(content, several=several) if isinstance(content, str) else _pairs(_untitled(content), several)


def _untitled(rows: Rows) -> Rows:
    """Titles blanked, so that rows keep their numbers. Only a gap or a header tells a title from a lone word."""
    start = count_title_rows(rows)
    first = [cell.strip() for cell in rows[start] if cell.strip()] if rows else []
    has_title = start and (not any(rows[start - 1]) or (len(first) > 1 and _is_header(first[0], first[1])))
    return [[] for _ in range(start)] + rows[start:] if has_title else rows


def _split_line(line: str) -> list[str]:
    for mark in (_PAIR_MARK, r"[;,]", r"\s+", _TIGHT_PAIR_MARK):
        cells = re.split(mark, line.strip())
        if len(cells) > 1 and all(cells[:2]):
            return cells
    return [line]


def _pairs_on_one_line(line: str) -> Rows:
    items = [item.strip() for item in line.split(";" if ";" in line else ",") if item.strip()]
    rows = [item.split("-") if _HYPHENATED.fullmatch(item) else _split_line(item) for item in items]
    two_phrases = len(items) == 2 and all(re.fullmatch(r"[\w']+ [\w']+", item) for item in items)
    return rows if all(len(row) == 2 for row in rows) and not two_phrases else []


def _pairs(rows: Rows, several: bool) -> Pairs:
    numbered = [(number, cells) for number, row in enumerate(rows, 1) if any(cells := list(map(_clean, row)))]
    columns = _word_columns([cells for _, cells in numbered])
    found: list[tuple[int, str, str]] = []
    unusable = []
    for number, cells in numbered:
        first, second = ((cells[column] if column < len(cells) else "") for column in columns[:2])
        if not first or not second:
            unusable.append(Unusable(number, " ".join(filter(None, cells)), "only one word"))
        elif any(cells[columns[-1] + 1 :]):
            unusable.append(Unusable(number, " ".join(filter(None, cells)), "more than two words"))
        else:
            found.append((number, first, second))
    header = found.pop(0)[1:] if found and _is_header(*found[0][1:]) else None
    pairs = [(first, each) for _, first, second in found for each in _alternatives(second, several)]
    return Pairs(list(dict.fromkeys(pairs)), unusable, header)


def _word_columns(rows: Rows) -> list[int]:
    """The two columns of the pair, then the last column that belongs to the table."""
    filled = Counter(column for row in rows for column, cell in enumerate(row) if cell)
    usual = sorted(column for column, count in filled.items() if count > len(rows) / 2)
    numbers = Counter(column for row in rows for column, cell in enumerate(row) if re.fullmatch(r"[-\d.,]+", cell))
    words = [column for column in usual if numbers[column] <= len(rows) / 2]
    pair = words[:2] if len(words) > 1 else usual[:2] if len(usual) > 1 else [0, 1]
    widths = {len(row) for row in rows if len(row) > 1}
    # Rows of one width are a table, whose further columns are remarks. A row wider than the rest is a slip.
    is_table = len(widths) == 1 and len(rows) > 1
    return [*pair, max(widths) if is_table else max([pair[1], *usual]) if len(rows) > 1 else pair[1]]


def _is_header(first: str, second: str) -> bool:
    names = {first.lower(), second.lower()}
    return len(names) == 2 and all(map(_PAIR_HEADING.fullmatch, names)) and not names <= _PLAIN_WORDS


def _alternatives(cell: str, several: bool) -> list[str]:
    return [word for word in re.split(r"\s*[;|]\s*|,\s+|\s+/\s+", cell) if word] or [cell] if several else [cell]


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell).strip()
