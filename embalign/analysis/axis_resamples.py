"""Sampling error of axis scores, from spaces trained again on resampled documents (Antoniak & Mimno 2018)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from embalign.analysis.axes import axis
from embalign.analysis.axis_comparison import AxisPair
from embalign.analysis.axis_scale import MIN_REFERENCE_WORDS, Doubles, t_95
from embalign.analysis.poles import Poles
from embalign.errors import InputError
from embalign.search import Rows
from embalign.space import Space
from embalign.texts.corpus import Corpus
from embalign.texts.samples import halves
from embalign.texts.training import Training, train_rows
from embalign.vocabulary import MISSING, Vocabulary

RESAMPLES = 25
# A word that many resamples lack is seen only where it happens to be frequent, which understates its spread.
_PRESENT_SHARE = 0.8


def retrained(corpus: Corpus, rows: Rows, settings: Training, seed: int, name: str = "space") -> Space:
    """A space from a random half of the speakers, or else documents, among `rows`.

    Estimates from halves vary around that of the whole as much as it varies itself. Drawing with replacement repeats
    documents, which training takes for evidence: its intervals came out too narrow, and it takes twice as long.
    """
    return train_rows(corpus, halves(corpus, rows, seed)[seed % 2], settings, name=name)


def document_margins(
    pair: AxisPair, resamples: tuple[Iterable[Space], Iterable[Space]], rows: tuple[Rows, Rows]
) -> pd.DataFrame:
    """Columns a_margin, b_margin and shift_margin: half-widths of 95% intervals for the words at `rows`.

    A margin is NaN for a word too rare to be in most resamples.
    """
    variances, counts = [], []
    for side, built in enumerate(pair.axes):
        reference, words = (Vocabulary(built.space.vocabulary.array.take(r[side])) for r in (pair.footing.rows, rows))
        scores = pd.DataFrame(np.array([_scores(space, built.poles, reference, words) for space in resamples[side]]))
        variances.append(scores.var().where(scores.notna().mean() >= _PRESENT_SHARE))
        counts.append(len(scores))
    # The two groups' documents are drawn independently, so their variances add.
    table = pd.DataFrame({"a_margin": variances[0], "b_margin": variances[1], "shift_margin": sum(variances)})
    return table**0.5 * t_95(min(counts) - 1)


def _scores(space: Space, poles: Poles, reference: Vocabulary, words: Vocabulary) -> Doubles:
    """Standardised scores in one resample, NaN where it has none to give."""
    scores, rows, shared = np.full(len(words), np.nan), space.vocabulary.rows(words), space.vocabulary.rows(reference)
    try:
        built = axis(space, poles)
    except InputError:
        return scores
    cosines = built.cosines(shared[shared != MISSING])
    if len(cosines) >= MIN_REFERENCE_WORDS:
        scores[rows != MISSING] = (built.cosines(rows[rows != MISSING]) - cosines.mean()) / cosines.std()
    return scores
