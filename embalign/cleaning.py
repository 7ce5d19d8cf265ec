"""The rows that a space cannot hold. The rules are the same for a file and for a matrix in memory."""

import numpy as np
from numpy.typing import NDArray

from embalign.errors import InputError
from embalign.wording import plural


def usable_rows(words: list[str], norms: NDArray[np.float32], name: str) -> tuple[NDArray[np.bool_], list[str]]:
    """Which rows to keep, given the lengths of their vectors, and notes on the others."""
    faults = {
        "Dropped {} with NaN, missing or infinite values": ~np.isfinite(norms),
        "Dropped {} of all zeros": norms == 0,
        "Dropped {} whose word is blank": np.array([not word or word.isspace() for word in words]),
    }
    keep, notes = np.ones(len(words), dtype=bool), []
    for sentence, faulty in faults.items():
        notes += tell(sentence, "row", [words[row] for row in np.flatnonzero(faulty & keep)])
        keep &= ~faulty
    if not np.isfinite(norms).any():
        raise InputError(f"Every vector in {name} holds NaN or infinity, so the training failed. Train it again.")
    if not keep.any():
        raise InputError(f"No row of {name} can be used. {' '.join(notes)} Export or train it again.")
    if len(set(words)) < len(words):
        first = {words[row]: row for row in np.flatnonzero(keep)[::-1].tolist()}
        repeats = np.setdiff1d(np.flatnonzero(keep), list(first.values()))
        notes += tell("Dropped {}, keeping each word's first", "duplicate row", [words[row] for row in repeats])
        keep[repeats] = False
    return keep, notes


def tell(sentence: str, noun: str, words: list[str]) -> list[str]:
    """The sentence with the number of words in its braces, and some examples. Nothing if there are no words."""
    if not words:
        return []
    shown = ", ".join(f"“{word[:40]}”" for word in words[:3] if word.strip())
    examples = f" ({shown}{', …' if len(words) > 3 else ''})" if shown else ""
    return [sentence.format(plural(len(words), noun)) + f"{examples}."]
