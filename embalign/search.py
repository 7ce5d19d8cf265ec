"""Exact top-k search by dot product, in blocks. Every feature that needs neighbours calls this."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]

_GROUP = 32
_CANDIDATE_BLOCK = 32_768
_SCORES_PER_BLOCK = 16_000_000


def unit(vectors: NDArray[np.floating]) -> Floats:
    """Rows scaled to length one. A zero row stays zero."""
    vectors = np.asarray(vectors, dtype=np.float32)
    return vectors / np.maximum(lengths(vectors), np.finfo(np.float32).tiny)[..., None]


def lengths(vectors: Floats) -> Floats:
    """The length of each row, without a copy of the matrix."""
    return np.sqrt(np.einsum("...d,...d->...", vectors, vectors))


def top_k(
    queries: Floats,
    candidates: Floats,
    k: int,
    *,
    scale: Floats | None = None,
    bias: Floats | None = None,
    exclude: Rows | None = None,
) -> tuple[Rows, Floats]:
    """For each query, the k candidates with the highest `query · candidate * scale + bias`, best first.

    queries is (q, d) and candidates (n, d); candidates may be memory-mapped and is never copied whole. scale and bias
    are (n,). exclude is (q,): one row that each query may not return, or -1. Returns rows and scores, both (q, k),
    or narrower when there are fewer candidates. Equal scores among those returned go in row order.
    """
    queries = np.asarray(queries, dtype=np.float32)
    k = max(0, min(k, len(candidates) - (exclude is not None and bool((exclude >= 0).any()))))
    rows = np.zeros((len(queries), k), dtype=np.int64)
    scores = np.full((len(queries), k), -np.inf, dtype=np.float32)
    for start in range(0, len(candidates) if k else 0, _CANDIDATE_BLOCK):
        span = slice(start, start + _CANDIDATE_BLOCK)
        block = candidates[span]
        # Scale whichever is smaller: the block of candidates, or its scores.
        scale_scores = scale is not None and len(queries) < block.shape[1]
        if scale is not None and not scale_scores:
            block = block * scale[span, None]
        step = max(1, min(len(queries), _SCORES_PER_BLOCK // len(block)))
        buffer = np.full((step, -(-len(block) // _GROUP) * _GROUP), -np.inf, dtype=np.float32)
        for first in range(0, len(queries), step):
            part = slice(first, first + step)
            padded = buffer[: len(queries[part])]
            products = np.matmul(queries[part], block.T, out=padded[:, : len(block)])
            if scale is not None and scale_scores:
                products *= scale[span]
            if bias is not None:
                products += bias[span]
            if exclude is not None:
                inside = np.flatnonzero((exclude[part] >= start) & (exclude[part] < start + len(block)))
                products[inside, exclude[part][inside] - start] = -np.inf
            columns = _shortlist(padded, k)
            rows[part], scores[part] = _best(
                np.hstack([rows[part], columns + start]),
                np.hstack([scores[part], np.take_along_axis(padded, columns, axis=1)]),
                k,
            )
    order = np.lexsort((rows, -scores))
    return np.take_along_axis(rows, order, axis=1), np.take_along_axis(scores, order, axis=1)


def _shortlist(scores: Floats, k: int) -> Rows:
    """Columns that must hold each row's top k: those of the k groups with the highest maxima."""
    groups = scores.shape[1] // _GROUP
    if k * 2 >= groups:
        return np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    # A group is every `groups`-th column, so that the maximum runs over contiguous memory.
    maxima = scores.reshape(len(scores), _GROUP, groups).max(axis=1)
    chosen = np.argpartition(maxima, -k, axis=1)[:, -k:]
    return (chosen[:, :, None] + groups * np.arange(_GROUP)).reshape(len(scores), -1)


def _best(rows: Rows, scores: Floats, k: int) -> tuple[Rows, Floats]:
    kept = np.argpartition(scores, -k, axis=1)[:, -k:]
    return np.take_along_axis(rows, kept, axis=1), np.take_along_axis(scores, kept, axis=1)
