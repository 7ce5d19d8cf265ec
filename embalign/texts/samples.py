"""Random parts of a corpus. Each takes and returns rows of its documents, and follows its units."""

import numpy as np

from embalign.errors import InputError
from embalign.texts.corpus import Corpus
from embalign.texts.stream import Ints, offsets, ranges


def halves(corpus: Corpus, rows: Ints, seed: int = 0) -> tuple[Ints, Ints]:
    """Two parts that share no unit, with tokens as nearly equal as a random order of the units allows."""
    units, count = _units(corpus, rows)
    if count < 2:
        raise InputError("Random halves need at least two speakers or documents, and there is one. Add more texts.")
    place = np.random.default_rng(seed).permutation(count)[units]
    running = np.cumsum(np.bincount(place, corpus.lengths[rows]))
    first = place <= np.abs(running[:-1] - running[-1] / 2).argmin()
    return rows[first], rows[~first]


def resample(corpus: Corpus, rows: Ints, seed: int = 0) -> Ints:
    """As many units as there are, drawn with replacement. A unit drawn twice has its documents listed twice."""
    units, count = _units(corpus, rows)
    sizes = np.bincount(units)
    drawn = np.random.default_rng(seed).integers(count, size=count)
    return np.sort(rows[np.argsort(units, kind="stable")][ranges(offsets(sizes)[drawn], sizes[drawn])])


def sample(corpus: Corpus, rows: Ints, tokens: int, seed: int = 0) -> Ints:
    """Random whole documents with about this many tokens in all, or every one if they have no more."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    return np.sort(shuffled[: np.abs(np.cumsum(corpus.lengths[shuffled]) - tokens).argmin() + 1])


def _units(corpus: Corpus, rows: Ints) -> tuple[Ints, int]:
    distinct, units = np.unique(corpus.units[rows], return_inverse=True)
    return units, len(distinct)
