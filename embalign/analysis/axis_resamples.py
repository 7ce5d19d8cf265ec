"""Sampling error of axis scores, from spaces trained again on resampled documents (Antoniak & Mimno 2018)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from embalign.analysis.axes import axis
from embalign.analysis.axis_scale import MIN_REFERENCE_WORDS, Doubles, t_95
from embalign.analysis.poles import Poles
from embalign.errors import InputError
from embalign.search import Floats, Rows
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
    return train_rows(corpus, halves(corpus, rows, seed)[0], settings, name=name)


def document_errors(space: Space, poles: Poles, reference: Rows, resamples: Iterable[Space]) -> Floats:
    """(words of the space,) each score's standard deviation over the resamples. NaN for a word that many lack."""
    shared = Vocabulary(space.vocabulary.array.take(reference))
    scores = pd.DataFrame(np.array([_scores(each, poles, shared, space.vocabulary) for each in resamples]))
    return scores.std().where(scores.notna().mean() >= _PRESENT_SHARE).to_numpy(np.float32)


def document_margins(errors_a: Floats, errors_b: Floats) -> dict[str, Floats]:
    """Half-widths of 95% intervals, as a_margin, b_margin and shift_margin."""
    # The two groups' documents are drawn independently, so their variances add.
    errors = {"a_margin": errors_a, "b_margin": errors_b, "shift_margin": np.hypot(errors_a, errors_b)}
    return {name: t_95(RESAMPLES - 1) * error for name, error in errors.items()}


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
