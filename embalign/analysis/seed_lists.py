"""From settings or a user's list to seeds, with an account of every entry that could not be used."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from embalign.analysis.function_words import function_words, languages
from embalign.analysis.matching import Matching
from embalign.analysis.seeds import Seeds
from embalign.formats.lists import parse_pairs, parse_words
from embalign.formats.sheets import read_content
from embalign.study.seeds import SeedSettings
from embalign.vocabulary import MISSING

Entry = str | tuple[str, str]

AUTOMATIC_SEEDS = 5000
_HEAD = 200
_ONE_PAIR = re.compile(r"[^\t=→>]+(?:\t|=|→|->)[^\t=→>]+")


class Unused(NamedTuple):
    entry: str
    reason: str


@dataclass(frozen=True, eq=False)
class SeedList:
    """coverage is the share of the listed source words that have a usable pair."""

    seeds: Seeds
    coverage: float
    unused: list[Unused] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    removed: Seeds = field(default_factory=Seeds)


def shared_seeds(matching: Matching, count: int = AUTOMATIC_SEEDS) -> Seeds:
    return Seeds(matching.rows_a[:count], matching.rows_b[:count])


def is_same_language(matching: Matching) -> bool:
    """Whether the commonest words of each space are common in the other, or the vocabularies mostly agree."""
    smaller, larger = sorted((len(matching.a), len(matching.b)))
    if len(matching) >= min(0.5 * larger, 0.8 * smaller):
        return True
    spaces = (matching.a, matching.b)
    return all(
        np.isin(partners[space.by_frequency[:_HEAD]], other.by_frequency[: 10 * _HEAD]).mean() >= 0.4
        for partners, space, other in zip(matching.partners, spaces, spaces[::-1], strict=True)
    )


def chosen_seeds(matching: Matching, settings: SeedSettings) -> SeedList:
    """The seeds that the settings ask for, less those that the user removed."""
    if settings.source == "own":
        listed = read_seeds(matching, settings.own, swapped=settings.swapped)
    elif settings.source == "function-words":
        language = commonest_language(matching) if settings.language == "automatic" else settings.language
        listed = replace(
            locate_seeds(matching, function_words(language)), notes=[f"The function words are {language}."]
        )
    else:
        seeds = shared_seeds(matching, settings.count if settings.source == "frequent" else AUTOMATIC_SEEDS)
        listed = SeedList(seeds, len(matching) / max(1, min(len(matching.a), len(matching.b))))
    is_removed = _is_removed(matching, listed.seeds, settings.removed)
    return replace(listed, seeds=listed.seeds[~is_removed], removed=listed.seeds[is_removed])


def commonest_language(matching: Matching) -> str:
    """The language that has most function words among the shared words. The frequent ones count far more."""
    listed = {language: function_words(language) for language in languages()}
    rows = matching.find(0, [word for words in listed.values() for word in words])
    weights = np.isin(rows, matching.rows_a) + 10 * np.isin(rows, matching.rows_a[:1000])
    parts = np.split(weights, np.cumsum([len(words) for words in listed.values()])[:-1])
    return list(listed)[int(np.argmax([part.sum() for part in parts]))]


def _is_removed(matching: Matching, seeds: Seeds, removed: str) -> NDArray[np.bool_]:
    """`removed` has a word of a on each line, and after a tab its partner, if only that pair is to go."""
    lines = [line.partition("\t") for line in removed.split("\n") if line]
    rows_a, rows_b = (matching.find(side, [line[2 * side] for line in lines]) for side in (0, 1))
    whole = np.array([not line[2] for line in lines], dtype=bool)
    return np.isin(seeds.rows_a, rows_a[whole]) | Seeds(rows_a, rows_b).holds(seeds.rows_a, seeds.rows_b)


def seed_text(path: Path, *, encoding: str | None = None) -> str:
    """A file of seeds as the text that a study keeps. A workbook's cells are divided by tabs."""
    content, _ = read_content(path, encoding=encoding)
    return content if isinstance(content, str) else "\n".join("\t".join(row) for row in content)


def read_seeds(matching: Matching, text: str, *, swapped: bool = False) -> SeedList:
    """Typed or uploaded text, which may be a list of words, a list of pairs, or words with a few pairs among them."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    parsed = parse_pairs(text, several=True)
    same_language = is_same_language(matching)
    if len(parsed.pairs) > max(1, len(parsed.unusable)) and not (same_language and _is_running_list(matching, lines)):
        # Within a language a lone word is a seed for itself. In a dictionary it has lost its translation.
        lone = [row for row in parsed.unusable if same_language and row.reason == "only one word"]
        listed = locate_seeds(matching, [*parsed.pairs, *(row.text for row in lone)], swapped=swapped)
        broken = [Unused(row.text, f"row {row.row}: {row.reason}") for row in parsed.unusable if row not in lone]
        return replace(listed, unused=broken + listed.unused)
    pairs = parse_pairs("\n".join(filter(_ONE_PAIR.fullmatch, lines)), several=True).pairs
    rest = "\n".join(line for line in lines if not _ONE_PAIR.fullmatch(line))
    words = parse_words(rest, known=lambda word: word.isalnum() or matching.find(0, [word])[0] != MISSING)
    return locate_seeds(matching, [*words, *pairs], swapped=swapped)


def _is_running_list(matching: Matching, lines: list[str]) -> bool:
    """Lines of three or more shared words each are a word list that was wrapped, not a table of pairs."""
    sample = [line for line in lines[:20] if not re.search("[=→>]", line)]
    shared = [int((np.minimum(*matching.locate(re.split(r"[\s,;]+", line))) != MISSING).sum()) for line in sample]
    return bool(shared) and np.median(shared) > 2


def locate_seeds(matching: Matching, entries: Sequence[Entry], *, swapped: bool = False) -> SeedList:
    """Look words and pairs up. Where far more pairs are found with the columns exchanged, they are exchanged."""
    listed = _located(matching, entries, swapped)
    if len(listed.seeds) < 0.8 * len(entries):
        other = _located(matching, entries, not swapped)
        if len(other.seeds) > 1.25 * len(listed.seeds) + 1:
            first = (matching.a if swapped else matching.b).name
            return replace(other, notes=[f"The first column was read as {first}, because far more pairs fit that way."])
    return listed


def _located(matching: Matching, entries: Sequence[Entry], swapped: bool) -> SeedList:
    pairs = [(entry, entry) if isinstance(entry, str) else entry[::-1] if swapped else entry for entry in entries]
    rows_a, rows_b = (matching.find(side, [pair[side] for pair in pairs]) for side in (0, 1))
    single = np.flatnonzero([isinstance(entry, str) for entry in entries])
    rows_a[single], rows_b[single] = matching.locate(pairs[index][0] for index in single)
    usable = (rows_a != MISSING) & (rows_b != MISSING)
    unused = []
    for index in np.flatnonzero(~usable):
        entry, sides = entries[index], zip((matching.a, matching.b), pairs[index], (rows_a, rows_b), strict=True)
        reason = "; ".join(f"{space.name} lacks “{word}”" for space, word, rows in sides if rows[index] == MISSING)
        unused.append(Unused(entry if isinstance(entry, str) else " → ".join(entry), reason))
    seeds = Seeds(rows_a[usable], rows_b[usable]).distinct()
    absent = {pairs[index][0] for index in np.flatnonzero(rows_a == MISSING)}
    listed_words = len(np.unique(rows_a[rows_a != MISSING])) + len(absent)
    return SeedList(seeds, len(seeds.words) / max(listed_words, 1), unused)
