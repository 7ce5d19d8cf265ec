"""Two small spaces whose true difference is known, as the files that a user would have."""

from embalign import save
from tests.planted_spaces import WORDS, meanings, observed

AWKWARD = ["</s>", "=1+1", "*x*", "력사", "سلام", "שלום"]
MOVED = "bank"
NAMED = ["she", "he", "her", "his", "woman", "man", "nurse", "pilot", *AWKWARD, MOVED]


def planted_files(folder):
    """north.vec and south.bin, with counts beside them. Only MOVED has another meaning in the south."""
    words, vectors = [*NAMED, *WORDS[len(NAMED) :]], meanings()
    changed = vectors.copy()
    changed[words.index(MOVED)] = vectors[500]
    paths = folder / "north.vec", folder / "south.bin"
    for seed, (path, truth) in enumerate(zip(paths, (vectors, changed), strict=True)):
        save(observed(truth, seed, words=words), path, counts=path.with_suffix(".vocab"))
    return paths
