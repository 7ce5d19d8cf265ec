"""Collections whose truth is known: noisy, rotated copies of one space."""

from itertools import product

import numpy as np
import pandas as pd

from embalign import Space
from embalign.compute.collections import make_collection
from embalign.compute.spaces import space_draft
from embalign.study import Study

WORDS = [f"w{number}" for number in range(1200)]


def meanings(seed=0, words=WORDS, dimensions=24):
    return np.random.default_rng(seed).normal(size=(len(words), dimensions))


def observed(vectors, seed, *, noise=0.1, words=WORDS, name="space", dimensions=None, lacking=()):
    """As a trainer would see them: in coordinates of its own, and with more noise the rarer the word."""
    rng = np.random.default_rng([seed, 1])
    rarity = np.linspace(1, 3, len(words))[:, None]
    turn = np.linalg.qr(rng.normal(size=(dimensions or vectors.shape[1], vectors.shape[1])))[0].T
    seen = (vectors + noise * rarity * rng.normal(size=vectors.shape)) @ turn
    kept = ~np.isin(words, lacking)
    counts = 200_000 // np.arange(10, len(words) + 10)
    return Space(np.array(words)[kept].tolist(), seen[kept], counts[kept], name=name)


def decades(changes=None, count=6, lacking=None):
    """From 1950 on. `changes` gives the period from which a word means something else."""
    before, after, spaces = meanings(), meanings(1), {}
    for period in range(count):
        label, changed = f"{1950 + 10 * period}s", [(changes or {}).get(word, count) <= period for word in WORDS]
        vectors = np.where(np.array(changed)[:, None], after, before)
        spaces[label] = observed(vectors, period, name=label, lacking=(lacking or {}).get(period, ()))
    return spaces


def stored(workspace, folder, spaces, **edits):
    """A study on these spaces, put in the store as a collection."""
    items = {
        label: workspace.add(space_draft(space, folder / str(number), "planted"))
        for number, (label, space) in enumerate(spaces.items())
    }
    return Study(collection=make_collection(workspace, "Planted", items).id).edited(edits)


def talk(groups):
    """Texts of 500 words in one made-up language. Each group is (documents, words that it uses differently)."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in product("bdfgk", "aeiou", "lmnprstvwz")])
    topics = rng.dirichlet(np.full(len(words), 0.05), 120)
    rows = []
    for group, (documents, different) in groups.items():
        spoken = np.concatenate([np.roll(words[:different], 1), words[different:]])
        for _ in range(documents):
            sentences = (rng.choice(spoken, 10, p=topics[topic]) for topic in rng.integers(len(topics), size=50))
            rows.append((group, ". ".join(" ".join(sentence).capitalize() for sentence in sentences)))
    return pd.DataFrame(rows, columns=["group", "text"])
