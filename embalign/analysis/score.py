"""The adjusted score: the evidence of the vectors, and that of the usage test where there are texts."""

import numpy as np
import pandas as pd

from embalign.analysis.alignment import Alignment
from embalign.analysis.matching import Matching
from embalign.analysis.peers import Numbers, robust_z
from embalign.analysis.shift import shift_score
from embalign.errors import InputError
from embalign.search import Rows
from embalign.vocabulary import MISSING

_USAGE_WEIGHT = 2.0


def scores(alignment: Alignment, shared: Rows, frequency: Numbers, usage: pd.DataFrame | None) -> pd.DataFrame:
    """score, distance and, with a usage test, p and q, for (n,) places in the matching, most frequent first."""
    rows_a, rows_b = alignment.matching.rows_a[shared], alignment.matching.rows_b[shared]
    score = shift_score(alignment.map, rows_a, rows_b, frequency)
    distance = np.maximum(1 - alignment.map.similarity(rows_a, rows_b), 0, dtype=np.float64)
    if usage is None:
        return pd.DataFrame({"score": score, "distance": distance})
    tested = usage.reindex(shared).reset_index(drop=True)
    score = robust_z(score + _USAGE_WEIGHT * _usage_score(tested["z"].to_numpy(), frequency), frequency)
    return pd.DataFrame({"score": score, "distance": distance}).join(tested[["p", "q"]])


def usage_by_shared_word(test: pd.DataFrame, matching: Matching) -> pd.DataFrame:
    """z, p and q of the tested words that both spaces have, indexed by their place in the matching."""
    if not isinstance(test, pd.DataFrame) or not {"word", "z", "p", "q"} <= set(test):
        raise InputError("The test needs the columns word, z, p and q. Pass the table that `usage_test` returns.")
    place_of_row = np.full(len(matching.a) + 1, MISSING)  # the extra entry answers MISSING with MISSING
    place_of_row[matching.rows_a] = np.arange(len(matching))
    usage = test[["z", "p", "q"]].astype(float).set_axis(place_of_row[matching.locate(test["word"])[0]])
    usage = usage[(usage.index != MISSING) & ~usage.index.duplicated()]
    if len(test) and usage.empty:
        raise InputError(
            f"None of the test's {len(test):,} words is shared by {matching.a.name} and {matching.b.name}. "
            "Test the same groups of the same corpus that these spaces were trained on."
        )
    return usage


def _usage_score(z: Numbers, frequency: Numbers) -> Numbers:
    """The test's z among words of like frequency, since raw z puts "and" and "the" first. Untested words get zero."""
    tested = np.isfinite(z)
    score = np.zeros(len(z))
    score[tested] = robust_z(z[tested], frequency[tested])
    return score
