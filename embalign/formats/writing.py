"""Write vectors in word2vec format, a block at a time, so that a large space is never copied whole."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embalign.search import Floats, Rows
from embalign.space import Space
from embalign.vocabulary import MISSING

_BLOCK = 4096
_BREAKS_THE_FORMAT = "[ \n\r]"


def write_word2vec(
    space: Space, target: Path | IO[bytes], *, binary: bool = False, vectors_at: Callable[[Rows], Floats] | None = None
) -> list[str]:
    """Write a file that gensim reads back to the same float32 values, and return notes on words that had to change.

    `vectors_at` gives the vectors to write for some rows, such as their places after an alignment.
    """
    if isinstance(target, Path):
        with target.open("wb") as file:
            return write_word2vec(space, file, binary=binary, vectors_at=vectors_at)
    vectors_at = vectors_at or space.vectors.__getitem__
    renamed = _renamed(space)
    target.write(f"{len(space)} {vectors_at(np.arange(1)).shape[1]}\n".encode())
    for start in range(0, len(space), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(space)))
        words = [renamed.get(word, word).encode() for word in space.vocabulary.take(rows)]
        vectors = np.ascontiguousarray(vectors_at(rows), dtype="<f4")
        numbers = map(np.ndarray.tobytes, vectors) if binary else _as_text(vectors)
        target.write(b"".join(b"%b %b\n" % line for line in zip(words, numbers, strict=True)))
    if not renamed:
        return []
    old, new = next(iter(renamed.items()))
    return [f"word2vec files allow no spaces in words, so {len(renamed):,} were written like “{new}” for “{old}”."]


def write_counts(space: Space, target: IO[bytes]) -> None:
    """The vocabulary file that goes with `write_word2vec`: gensim's `fvocab`, and a companion file for `load`."""
    assert space.counts is not None
    renamed = _renamed(space)
    for start in range(0, len(space), _BLOCK):
        words = space.vocabulary.array[start : start + _BLOCK].to_pylist()
        lines = zip(words, space.counts[start : start + _BLOCK].tolist(), strict=True)
        target.write("".join(f"{renamed.get(word, word)} {count}\n" for word, count in lines).encode())


def _as_text(vectors: Floats) -> list[bytes]:
    """Each row in the fewest digits that read back as the same float32."""
    cells = pa.array(vectors.ravel()).cast(pa.string())
    rows = pa.ListArray.from_arrays(np.arange(0, vectors.size + 1, vectors.shape[1], dtype=np.int32), cells)
    return pc.binary_join(rows, " ").cast(pa.binary()).to_pylist()


def _renamed(space: Space) -> dict[str, str]:
    """`_` for each space or line break, and more of them where that spelling is another word's."""
    words = space.vocabulary.array
    old = words.filter(pc.match_substring_regex(words, _BREAKS_THE_FORMAT)).to_pylist()
    new = [re.sub(_BREAKS_THE_FORMAT, "_", word) for word in old]
    renamed: dict[str, str] = {}
    taken: set[str] = set()
    for word, spelling, row in zip(old, new, space.vocabulary.rows(new), strict=True):
        while row != MISSING or spelling in taken:
            spelling += "_"
            row = space.vocabulary.row(spelling)
        renamed[word] = spelling
        taken.add(spelling)
    return renamed
