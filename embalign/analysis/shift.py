"""How unusual a word's move between two aligned spaces is, judged from the vectors alone."""

from itertools import combinations_with_replacement

import numpy as np

from embalign.analysis.maps import Map
from embalign.analysis.peers import Numbers, frequency_rank, peer_quantiles, robust_z
from embalign.search import Floats, Rows, top_k, unit

_REFERENCE = 5000
_NEIGHBOURS = 20
_EMPHASIS = 0.25
_NEIGHBOURHOOD_WEIGHT = 0.5
# Smaller distances are rounding error.
_SMALLEST_DISTANCE = 1e-4
_FEWEST_TO_REGRESS = 300
_WORDS_PER_DIMENSION = 5


def shift_score(map: Map, rows_a: Rows, rows_b: Rows, frequency: Numbers) -> Numbers:
    """How far each word moved, and how much its neighbourhood changed, as one robust z among words of like frequency.

    The rows are (n,), most frequent first. Noise is greater where a word has no close neighbours, and where its
    neighbours move too, as do names that come and go with a few documents. Both are regressed out of the distance.
    """
    x, z = map.a.unit(rows_a), map.b.unit(rows_b)
    if len(x) < _FEWEST_TO_REGRESS:
        return robust_z(_log_distance(x, z), frequency)
    rank = frequency_rank(frequency)
    x, z = _sharpened(*_without_frequency(x, z, rank))
    distance = _log_distance(x, z)
    (near_a, density_a, change_a), (near_b, density_b, change_b) = _neighbourhood(x, z), _neighbourhood(z, x)
    # The denser side, because a word that takes on a second sense leaves its crowd on one side only.
    isolation = np.log(np.maximum(1 - np.maximum(density_a, density_b), _SMALLEST_DISTANCE))
    unrest = np.clip(robust_z(distance, frequency), -3, 3)[np.hstack([near_a, near_b])].mean(axis=1)
    covariates = [np.log(rank), *(np.clip(robust_z(values, frequency), -3, 3) for values in (isolation, unrest))]
    moved = robust_z(_unexplained(distance - peer_quantiles(distance, frequency, [0.5])[0], covariates), frequency)
    change = robust_z(np.log(np.maximum(change_a + change_b, _SMALLEST_DISTANCE**2)), frequency)
    return robust_z(moved + _NEIGHBOURHOOD_WEIGHT * change, frequency)


def log_shift(map: Map, rows_a: Rows, rows_b: Rows) -> Numbers:
    """The logarithm of the cosine distance in the common space."""
    return _log_distance(map.a.unit(rows_a), map.b.unit(rows_b))


def quadratic_terms(covariates: list[Numbers]) -> Numbers:
    """(n, terms): a constant, each centred covariate, and their products."""
    columns = [np.ones(len(covariates[0])), *(covariate - covariate.mean() for covariate in covariates)]
    return np.column_stack([one * other for one, other in combinations_with_replacement(columns, 2)])


def _log_distance(x: Floats, z: Floats) -> Numbers:
    return np.log(np.maximum(1 - np.einsum("nd,nd->n", x, z), _SMALLEST_DISTANCE), dtype=np.float64)


def _without_frequency(x: Floats, z: Floats, rank: Numbers) -> tuple[Floats, Floats]:
    """Less what all words of that frequency have in common, which would make their two vectors look alike."""
    trend = np.vander(np.sqrt(rank / len(rank)), 4).astype(np.float32)
    x, z = (unit(side - trend @ (np.linalg.pinv(trend, rcond=1e-5) @ side)) for side in (x, z))
    return x, z


def _sharpened(x: Floats, z: Floats) -> tuple[Floats, Floats]:
    """Stretched along the directions in which words differ much from each other and little from their own twins."""
    count, dimensions = min(len(x), _REFERENCE), x.shape[1]
    if count < _WORDS_PER_DIMENSION * dimensions:
        return x, z
    # At unit length, the few words that moved far weigh no more than the rest.
    meaning, noise = unit(x[:count] + z[:count]), unit(x[:count] - z[:count])
    variances, directions = np.linalg.eigh(noise.T @ noise)
    whiten = directions / np.sqrt(variances + 0.01 * count / dimensions)
    ratios, directions = np.linalg.eigh(whiten.T @ (meaning.T @ meaning) @ whiten)
    stretch = whiten @ directions * np.maximum(ratios, 0) ** _EMPHASIS
    return unit(x @ stretch), unit(z @ stretch)


def _neighbourhood(here: Floats, there: Floats) -> tuple[Rows, Floats, Floats]:
    """Each word's neighbours here, its mean cosine to the nearer half, and the mean squared change in those cosines."""
    rows = np.arange(len(here))
    near, cosines = top_k(here, here[:_REFERENCE], _NEIGHBOURS, exclude=np.where(rows < _REFERENCE, rows, -1))
    elsewhere = np.column_stack([np.einsum("nd,nd->n", there, there[column]) for column in near.T])
    return near, cosines[:, : _NEIGHBOURS // 2].mean(axis=1), np.mean((cosines - elsewhere) ** 2, axis=1)


def _unexplained(values: Numbers, covariates: list[Numbers]) -> Numbers:
    """Residuals of a quadratic fit with Huber's weights, so that the words that really moved do not bend it."""
    design, weights = quadratic_terms(covariates), np.ones(len(values))
    for _ in range(3):
        residuals = values - design @ np.linalg.lstsq(design * weights[:, None], values * weights, rcond=None)[0]
        size = np.maximum(np.abs(residuals), 1e-9)
        weights = np.sqrt(np.minimum(1, 2 * np.median(size) / size))
    return residuals
