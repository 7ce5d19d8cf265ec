"""Which shared words differ most between two aligned spaces."""

from typing import Literal

import numpy as np
import pandas as pd

from embalign.analysis.alignment import Alignment
from embalign.analysis.frequency import shared_frequency
from embalign.analysis.shift import shift_score

Measure = Literal["adjusted", "distance", "overlap"]

LIMIT = 20_000
MIN_COUNT = 20
USAGE_WEIGHT = 2.0


def misaligned(
    alignment: Alignment,
    test: pd.DataFrame | None = None,
    *,
    limit: int = LIMIT,
    min_count: int = MIN_COUNT,
) -> pd.DataFrame:
    matching, a, b = alignment.matching, alignment.a, alignment.b
    frequency = shared_frequency(alignment).values
    order = np.argsort(-frequency, kind="stable")
    for space, rows in ((a, matching.rows_a), (b, matching.rows_b)):
        if space.counts is not None:
            order = order[space.counts[rows[order]] >= min_count]
    order = order[:limit]
    rows_a, rows_b = matching.rows_a[order], matching.rows_b[order]
    table = pd.DataFrame(
        {
            "word": a.vocabulary.take(rows_a),
            "score": shift_score(alignment.map, rows_a, rows_b, frequency[order]),
            "distance": 1 - alignment.map.similarity(rows_a, rows_b),
            "match": b.vocabulary.take(alignment.map.matches(rows_a, among=rows_b)[0]),
        }
    )
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
