"""The words that an axis ranks and is standardised on: frequent ones, as far as frequency is known."""

import numpy as np

from embalign.analysis.axis_comparison import Footing
from embalign.analysis.axis_scale import MIN_REFERENCE_WORDS, Doubles
from embalign.analysis.frequency import is_sorted
from embalign.analysis.matching import Matching
from embalign.analysis.seeds import Seeds
from embalign.search import Rows
from embalign.space import Space


def knows_frequency(space: Space) -> bool:
    """From counts, or else from row order, unless that is alphabetical."""
    return space.counts is not None or not is_sorted(space)


def frequencies(space: Space, rows: Rows) -> Doubles | None:
    """Numbers that are higher for more frequent words."""
    if not knows_frequency(space):
        return None
    return -rows.astype(float) if space.counts is None else space.counts[rows].astype(float)


def frequent_rows(space: Space, limit: int, min_count: int) -> Rows:
    """The most frequent words, or all when frequency is unknown."""
    rows = space.by_frequency[: limit if knows_frequency(space) else None]
    return rows[_seen_often([(space, rows)], min_count)]


def footing_on(matching: Matching, pairs: Seeds, limit: int, min_count: int) -> Footing:
    """Standardise on the first `limit` of these pairs whose words are both seen `min_count` times."""
    pairs = pairs[_seen_often([(matching.a, pairs.rows_a), (matching.b, pairs.rows_b)], min_count)]
    ordered = knows_frequency(matching.a) or knows_frequency(matching.b)
    pairs = pairs[:limit] if ordered else pairs[:: max(1, -(-len(pairs) // limit))]
    return Footing.of(matching.a, matching.b, pairs.rows_a, pairs.rows_b)


def _seen_often(sides: list[tuple[Space, Rows]], min_count: int) -> Rows:
    """Places of the words seen often enough on all sides, or all places if that leaves too few to work with."""
    often = np.ones(len(sides[0][1]), dtype=bool)
    for space, rows in sides:
        if space.counts is not None:
            often &= space.counts[rows] >= min_count
    return np.flatnonzero(often | (often.sum() < MIN_REFERENCE_WORDS))
