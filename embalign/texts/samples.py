"""Random parts of a corpus. Each takes and returns rows of its documents, and follows its units."""

import numpy as np

from embalign.errors import InputError
from embalign.texts.corpus import Corpus
from embalign.texts.stream import Ints


def halves(corpus: Corpus, rows: Ints, seed: int = 0) -> tuple[Ints, Ints]:
    """Two parts that share no unit, with tokens as nearly equal as a random order of the units allows."""
    distinct, units = np.unique(corpus.units[rows], return_inverse=True)
    if len(distinct) < 2:
        raise InputError("Random halves need at least two speakers or documents, and there is one. Add more texts.")
    place = np.random.default_rng(seed).permutation(len(distinct))[units]
    running = np.cumsum(np.bincount(place, corpus.lengths[rows]))
    first = place <= np.abs(running[:-1] - running[-1] / 2).argmin()
    return rows[first], rows[~first]


def sample(corpus: Corpus, rows: Ints, tokens: int, seed: int = 0) -> Ints:
    """Random whole documents with about this many tokens in all, or every one if they have no more."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    return np.sort(shuffled[: np.abs(np.cumsum(corpus.lengths[shuffled]) - tokens).argmin() + 1])
