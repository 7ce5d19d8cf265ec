"""How unusual a word's move between two aligned spaces is, judged from the vectors alone."""

from itertools import combinations_with_replacement

import numpy as np

from embalign.analysis.maps import Map
from embalign.analysis.peers import Numbers, frequency_rank, peer_quantiles, robust_z
from embalign.search import Floats, Rows, top_k, unit

_REFERENCE = 5000
_NEIGHBOURS = 20
_EMPHASIS = 0.3
# Smaller distances are rounding error.
_SMALLEST_DISTANCE = 1e-4
_FEWEST_TO_REGRESS = 300


def shift_score(map: Map, rows_a: Rows, rows_b: Rows, frequency: Numbers) -> Numbers:
    """A robust z of each word's distance, among words of like frequency and in like surroundings.

    The rows are (n,), most frequent first. Noise is greater where a word has no close neighbours, and where its
    neighbours move too, as names that come and go with a few documents do. Both are regressed out.
    """
    x, z = _places(map, rows_a, rows_b)
    shift = _log_distance(x, z)
    score = robust_z(shift, frequency)
    if len(shift) < _FEWEST_TO_REGRESS:
        return score
    own = np.where(np.arange(len(x)) < _REFERENCE, np.arange(len(x)), -1)
    (near_a, cosines_a), (near_b, cosines_b) = (top_k(v, v[:_REFERENCE], _NEIGHBOURS, exclude=own) for v in (x, z))
    # The denser side, because a word that takes on a second sense leaves its crowd on one side only.
    density = np.maximum(*(cosines[:, : _NEIGHBOURS // 2].mean(axis=1) for cosines in (cosines_a, cosines_b)))
    isolation = robust_z(np.log(np.maximum(1 - density, _SMALLEST_DISTANCE)), frequency)
    unrest = robust_z(np.clip(score, -3, 3)[np.hstack([near_a, near_b])].mean(axis=1), frequency)
    excess = shift - peer_quantiles(shift, frequency, [0.5])[0]
    covariates = [np.log(frequency_rank(frequency)), np.clip(isolation, -3, 3), np.clip(unrest, -3, 3)]
    return robust_z(_unexplained(excess, covariates), frequency)


def log_shift(map: Map, rows_a: Rows, rows_b: Rows) -> Numbers:
    """The logarithm of the distance that the score rests on, before any adjustment."""
    return _log_distance(*_places(map, rows_a, rows_b))


def _places(map: Map, rows_a: Rows, rows_b: Rows) -> tuple[Floats, Floats]:
    """Both sides' unit vectors, stretched along the directions in which words differ most from each other.

    Noise is spread over all directions, while meaning is concentrated in those.
    """
    x, z = map.a.unit(rows_a), map.b.unit(rows_b)
    if len(x) < 2 * x.shape[1]:
        return x, z
    middle = x[:_REFERENCE] + z[:_REFERENCE]
    variances, directions = np.linalg.eigh(middle.T @ middle)
    stretch = directions * np.maximum(variances, 0) ** _EMPHASIS
    return unit(x @ stretch), unit(z @ stretch)


def _log_distance(x: Floats, z: Floats) -> Numbers:
    return np.log(np.maximum(1 - np.einsum("nd,nd->n", x, z), _SMALLEST_DISTANCE), dtype=np.float64)


def _unexplained(values: Numbers, covariates: list[Numbers]) -> Numbers:
    """Residuals of a quadratic fit with Huber's weights, so that the words that really moved do not bend it."""
    columns = [np.ones(len(values)), *(covariate - covariate.mean() for covariate in covariates)]
    design = np.column_stack([one * other for one, other in combinations_with_replacement(columns, 2)])
    weights = np.ones(len(values))
    for _ in range(3):
        residuals = values - design @ np.linalg.lstsq(design * weights[:, None], values * weights, rcond=None)[0]
        size = np.maximum(np.abs(residuals), 1e-9)
        weights = np.sqrt(np.minimum(1, 2 * np.median(size) / size))
    return residuals
