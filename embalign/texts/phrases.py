"""Join words that mostly occur together, by normalised pointwise mutual information (Bouma 2009)."""

import numpy as np
from scipy import sparse

from embalign.texts.stream import Stream, offsets

_MIN_COUNT = 10
_MIN_ASSOCIATION = 0.5


def join_phrases(parts: list[Stream], words: list[str]) -> tuple[list[Stream], list[str]]:
    """One pass, which joins pairs of tokens inside sentences. Where two pairs overlap, the stronger wins."""
    size = len(words)
    keys, strengths = _strong_pairs(parts, size)
    if not len(keys):
        return parts, words
    known = {word: row for row, word in enumerate(words)}
    phrases = np.array([known.setdefault(f"{words[key // size]}_{words[key % size]}", len(known)) for key in keys])
    joined = []
    for part in parts:
        pairs = part.ids[:-1].astype(np.int64) * size + part.ids[1:]
        found = np.minimum(np.searchsorted(keys, pairs), len(keys) - 1)
        strength = np.pad(np.where((keys[found] == pairs) & ~part.opens[1:], strengths[found], 0), 1)
        first = np.flatnonzero((strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:]))
        ids, steps, kept = part.ids.copy(), part.steps.copy(), np.ones(len(part.ids), dtype=bool)
        ids[first] = phrases[found[first]]
        steps[first] += steps[first + 1]
        kept[first + 1] = False
        joined.append(Stream(ids[kept], part.opens[kept], steps[kept], offsets(kept)[part.starts]))
    return joined, list(known)


def _strong_pairs(parts: list[Stream], size: int) -> tuple[np.ndarray, np.ndarray]:
    """Sorted keys `first * size + second`, and the association of each."""
    together = sparse.csr_array((size, size))
    counts = np.zeros(size)
    for part in parts:
        inside = ~part.opens[1:]
        together += sparse.csr_array(
            (np.ones(inside.sum()), (part.ids[:-1][inside], part.ids[1:][inside])), (size,) * 2
        )
        counts += np.bincount(part.ids, minlength=size)
    pairs, total = together.tocoo(), counts.sum()
    strength = np.log(pairs.data * total / (counts[pairs.row] * counts[pairs.col])) / np.log(total / pairs.data)
    strong = (pairs.data >= _MIN_COUNT) & (strength >= _MIN_ASSOCIATION)
    return pairs.row[strong].astype(np.int64) * size + pairs.col[strong], strength[strong]
