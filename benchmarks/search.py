"""Ten exact neighbours for each of 20,000 words, beside gensim's most_similar. `--large` adds 200,000 candidates."""

import sys

import numpy as np
from gensim.models import KeyedVectors

import embalign
from benchmarks.common import large_pair, report, timed

WORDS = 20_000


def compare(space: embalign.Space, asked: int) -> None:
    peer = KeyedVectors(space.dimensions)
    peer.add_vectors(space.words, space.vectors)
    peer.fill_norms()
    words = space.words[:asked]
    mine = timed(space.neighbours, words, 10)
    theirs = timed(lambda: [peer.most_similar(word, topn=10) for word in words])
    gap = np.abs(mine.value.similarity - [cosine for found in theirs.value for _, cosine in found]).max()
    facts = f"{theirs.seconds / mine.seconds:.1f}x gensim ({mine.seconds:.2f} s against {theirs.seconds:.1f} s)"
    report(f"Neighbours of {asked:,} words among {len(space):,} x {space.dimensions}", facts, "6x")
    report("  largest difference from gensim's cosines", f"{gap:.0e}")


def main() -> None:
    english = embalign.load(large_pair()[0])
    for dimensions in (300, 100):
        compare(embalign.Space(english.words[:WORDS], english.vectors[:WORDS, :dimensions].copy()), WORDS)
    if "--large" in sys.argv:
        compare(english, WORDS // 10)


if __name__ == "__main__":
    main()
