"""Pairs of spaces whose true correspondence is known."""

import numpy as np

from embalign import Space


def rotation(dimensions, seed=0):
    return np.linalg.qr(np.random.default_rng(seed).normal(size=(dimensions, dimensions)))[0]


def spelled(count, letters, seed):
    """Distinct random words, so that spelling says nothing of meaning."""
    rng = np.random.default_rng(seed)
    return list(dict.fromkeys("".join(rng.choice(list(letters), 8)) for _ in range(2 * count)))[:count]


def same_language(words=600, dimensions=20, noise=0.1, seed=0):
    """The second space is the first turned, with noise. Word i is "wi" in both."""
    rng = np.random.default_rng(seed)
    x, names = rng.normal(size=(words, dimensions)), [f"w{row}" for row in range(words)]
    z = (x + noise * rng.normal(size=x.shape)) @ rotation(dimensions, seed + 1)
    return Space(names, x, name="Then"), Space(names, z, name="Now")


def two_languages(words=2000, dimensions=20, noise=0.5, stretch=1.0, seed=0):
    """Two spaces without a shared word, and the whole dictionary. Noise may be one number a word."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(words, dimensions))
    z = (x + np.reshape(noise, (-1, 1)) * rng.normal(size=x.shape)) * np.geomspace(1, stretch, dimensions)
    a = Space(spelled(words, "abcdefghijklm", seed), x, name="Northern")
    b = Space(spelled(words, "nopqrstuvwxyz", seed + 1), z @ rotation(dimensions, seed + 1), name="Southern")
    return a, b, list(zip(a.words, b.words, strict=True))


def as_text(pairs):
    return "\n".join(map("\t".join, pairs))
