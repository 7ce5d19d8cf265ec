"""Stream: running text as flat arrays, and the ways to walk it in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Ints = NDArray[np.int64]

BLOCK = 2_000_000


@dataclass(frozen=True)
class Stream:
    """Documents one after another.

    Attributes:
        ids: (tokens,) each token's word.
        opens: (tokens,) whether it is the first of a sentence.
        steps: (tokens,) how many written words it uses up: 0 for a later morpheme, 2 or more for a phrase.
        starts: (documents + 1,) where each document starts, and where the last ends.
    """

    ids: Ids
    opens: NDArray[np.bool_]
    steps: NDArray[np.uint8]
    starts: Ints

    @classmethod
    def joined(cls, parts: list["Stream"]) -> "Stream":
        return cls(
            np.concatenate([part.ids for part in parts]),
            np.concatenate([part.opens for part in parts]),
            np.concatenate([part.steps for part in parts]),
            offsets(np.concatenate([np.diff(part.starts) for part in parts])),
        )

    def blocks(self, documents: Ints, size: int = BLOCK) -> Iterator["Stream"]:
        """These documents, in this order, as streams of about `size` tokens."""
        lengths = self.starts[documents + 1] - self.starts[documents]
        for part in batches(lengths, size):
            places = ranges(self.starts[documents[part]], lengths[part])
            yield Stream(self.ids[places], self.opens[places], self.steps[places], offsets(lengths[part]))


def offsets(lengths: NDArray[np.integer]) -> Ints:
    """Where runs of these lengths start when laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> Ints:
    """`arange(start, start + length)` for each run, end to end."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def batches(sizes: NDArray[np.integer], total: int) -> list[slice]:
    """Consecutive slices whose sizes add up to about `total`. A larger item ends its slice."""
    cuts = [0, *(np.flatnonzero(np.diff(offsets(sizes)[:-1] // total)) + 1).tolist(), len(sizes)]
    return [slice(start, stop) for start, stop in pairwise(cuts) if stop > start]
