"""Alignment: two spaces, the map between them, and how far to trust it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from embalign.analysis.function_words import function_words
from embalign.analysis.maps import Map, fit_map
from embalign.analysis.matching import Matching, match
from embalign.analysis.quality import Quality, judge
from embalign.errors import InputError
from embalign.space import Space

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Alignment:
    a: Space
    b: Space
    matching: Matching
    map: Map
    quality: Quality

    def misaligned(self, test: "pd.DataFrame | None" = None, **options: Any) -> "pd.DataFrame":
        """The shared words, most different first. See `embalign.analysis.ranking.misaligned` for the options."""
        from embalign.analysis.ranking import misaligned

        return misaligned(self, test, **options)


def align(a: Space, b: Space, seeds: Any = "automatic", *, method: str = "rotation", variants: Any = ()) -> Alignment:
    matching = match(a, b, variants)
    rows_a, rows_b = matching.rows_a[:5000], matching.rows_b[:5000]
    if seeds != "automatic":
        listed = function_words("english") if seeds == "function-words" else list(seeds)
        rows_a = matching.locate([seed if isinstance(seed, str) else seed[0] for seed in listed])[0]
        rows_b = matching.locate([seed if isinstance(seed, str) else seed[1] for seed in listed])[1]
        found = (rows_a >= 0) & (rows_b >= 0)
        rows_a, rows_b = rows_a[found], rows_b[found]
    if len(rows_a) < 3:
        raise InputError(f"Only {len(rows_a)} seeds are in both spaces. Give more.")
    order = np.random.default_rng(0).permutation(len(rows_a))
    held, kept = np.split(order, [min(500, len(order) // 5)])
    trial = fit_map(a, b, rows_a[kept], rows_b[kept], method)
    hits = trial.matches(rows_a[held], 10)[0] == rows_b[held, None]
    ranks = np.where(hits.any(axis=1), hits.argmax(axis=1) + 1, 11)
    quality = judge(ranks, chance=1 / len(b), judged_on="held-out seeds", coverage=1.0, method=method)
    return Alignment(a, b, matching, fit_map(trial.a, trial.b, rows_a, rows_b, method), quality)
