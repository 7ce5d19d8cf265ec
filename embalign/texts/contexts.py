"""The contexts of each word, summed for each unit (speaker or document) that uses it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from embalign.search import Floats, unit
from embalign.texts.corpus import Corpus
from embalign.texts.stream import Ids, Ints, batches, offsets

WINDOW = 5
_SMOOTHING = 0.001
_TOKENS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Uses:
    """One word's contexts, a row for each unit of each side.

    Attributes:
        sums: (units, dimensions) the weighted sum of the vectors near the word.
        weights: (units,) the sum of those weights.
        first: how many of the rows, from the top, are the first side's.
    """

    sums: Floats
    weights: Floats
    first: int


def context_vectors(vectors: Floats, counts: Ints) -> Floats:
    """Centred unit vectors, shrunk for frequent words, which say little about a context (Arora, Liang & Ma 2017)."""
    shares = counts / counts.sum()
    weights = _SMOOTHING / (_SMOOTHING + shares)
    directions = unit(vectors)
    return ((directions - np.average(directions, axis=0, weights=shares * weights)) * weights[:, None]).astype("f4")


class Contexts:
    """The running text of two sets of documents, laid out side by side and unit by unit.

    `row_of` gives each word id its row in `vectors`, or -1.
    """

    def __init__(self, corpus: Corpus, sides: tuple[Ints, Ints], row_of: Ids, vectors: Floats) -> None:
        ordered = [rows[np.argsort(corpus.units[rows], kind="stable")] for rows in sides]
        documents = np.concatenate(ordered)
        self._vectors = np.vstack([vectors, np.zeros_like(vectors[:1])])  # the last row is for words without one
        rows, room = [], []
        for block in corpus.stream.blocks(documents):
            rows.append(row_of[block.ids] % len(self._vectors))
            room.append(_room(block.opens))
        self._rows, self._room = np.concatenate(rows), np.concatenate(room, axis=1)
        starts = offsets(corpus.lengths[documents])
        self._second_side = starts[len(ordered[0])]
        changes = np.flatnonzero(np.diff(corpus.units[documents], prepend=-1))
        self._unit_starts = np.union1d(starts[changes], [self._second_side])
        self._weights = self._position_weights()

    def _position_weights(self) -> Floats:
        """(sides, distances) Where one side's texts are cut short, its far positions are rarer, and count for more."""
        pieces = np.split(self._room[1], [self._second_side])
        reach = np.array([[np.mean(piece >= distance) for distance in range(1, WINDOW + 1)] for piece in pieces])
        return np.divide(reach.min(axis=0), reach, out=np.zeros_like(reach), where=reach > 0).astype(np.float32)

    def of(self, wanted: Ints) -> Iterator[Uses]:
        """The uses of each of these rows, which must be in rising order and occur in the texts."""
        counts = np.bincount(self._rows, minlength=len(self._vectors))
        # Sorting plain integers is several times as fast as an argsort.
        keys = self._rows.astype(np.int64) << 32
        keys |= np.arange(len(keys), dtype=np.uint32)
        keys.sort()
        starts = offsets(counts)
        for part in batches(counts[wanted], _TOKENS_AT_ONCE):
            rows = wanted[part]
            places = np.concatenate([keys[starts[row] : starts[row + 1]] for row in rows]) & 0xFFFFFFFF
            yield from self._uses(places, offsets(counts[rows]))

    def _uses(self, places: Ints, word_starts: Ints) -> Iterator[Uses]:
        opens_cell = np.diff(np.searchsorted(self._unit_starts, places, side="right"), prepend=-1) != 0
        opens_cell[word_starts[:-1]] = True
        cells = np.append(np.flatnonzero(opens_cell), len(places))
        parts = [
            self._summed(places, cells[part.start : part.stop + 1]) for part in batches(np.diff(cells), _TOKENS_AT_ONCE)
        ]
        sums, weights = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        bounds = np.searchsorted(cells, word_starts)
        for start, stop in pairwise(bounds):
            first = int(np.searchsorted(places[cells[start:stop]], self._second_side))
            yield Uses(sums[start:stop], weights[start:stop], first)

    def _summed(self, places: Ints, cells: Ints) -> tuple[Floats, Floats]:
        """One sparse product sums the windows of each run of places between two of `cells`."""
        places, cells = places[cells[0] : cells[-1]], cells - cells[0]
        distances = np.arange(1, WINDOW + 1, dtype=np.uint8)
        near = self._rows.take(places[:, None] + np.r_[-1 : -WINDOW - 1 : -1, 1 : WINDOW + 1], mode="clip")
        inside = np.hstack([distances <= room[places, None] for room in self._room]) & (near < len(self._vectors) - 1)
        weights = np.tile(self._weights, 2)[(places >= self._second_side).astype(np.intp)] * inside
        shape = (len(cells) - 1, len(self._vectors))
        matrix = sparse.csr_array((weights.ravel(), near.ravel(), (cells * 2 * WINDOW).astype(np.int32)), shape)
        return matrix @ self._vectors, np.add.reduceat(weights.ravel(), cells[:-1] * 2 * WINDOW)


def _room(opens: np.ndarray) -> np.ndarray:
    """(2, tokens) how many words of its sentence stand before and after each token, up to the window."""
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=len(opens))
    before = np.arange(len(opens)) - np.repeat(starts, sizes)
    return np.minimum([before, np.repeat(sizes, sizes) - 1 - before], WINDOW).astype(np.uint8)
