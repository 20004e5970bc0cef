"""Find the best-scoring pairs of nodes without holding all pairs at once."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy import sparse

from helpers.core.checks import Matrix
from helpers.core.features import BLOCK_SIZE, blocks, dense
from helpers.core.progress import progress

# A scorer takes sources and targets, and broadcasts as NumPy does: two flat arrays are a list
# of pairs, while a column of sources and a flat array of targets are a grid of pairs.
Scorer = Callable[[np.ndarray, np.ndarray], np.ndarray]
Block = tuple[np.ndarray, np.ndarray]  # sources, targets
Scored = tuple[np.ndarray, np.ndarray, np.ndarray]  # sources, targets, scores

DECIMALS = 9  # scores are rounded before they are compared, so that machines agree on ties
MAX_LINKS = 30_000_000  # about 2 GB while a graph is built


def all_pairs(n_nodes: int) -> Iterator[Block]:
    """Grids that cover every pair, in order."""
    nodes = np.arange(n_nodes)
    # A hundred rows keep a matrix product efficient, and waste little below the diagonal.
    strips = list(blocks(n_nodes - nodes, min(max(100 * n_nodes, 40_000), 8 * BLOCK_SIZE)))
    for strip in progress(strips, "Comparing pairs"):
        yield nodes[strip, None], nodes[strip.start :]


def grids(sources: np.ndarray, targets: np.ndarray) -> Iterator[Block]:
    """Grids that pair every source with every target."""
    height = int(np.clip(8 * BLOCK_SIZE // max(len(targets), 1), 1, 100))
    height = max(height, 100_000 // max(len(targets), 1))
    for start in progress(range(0, len(sources) if len(targets) else 0, height), "Comparing pairs"):
        yield sources[start : start + height, None], targets


def listed_pairs(pairs: np.ndarray) -> Iterator[Block]:
    """The pairs, a block at a time."""
    size = BLOCK_SIZE // 4
    for start in progress(range(0, len(pairs), size), "Scoring pairs"):
        yield pairs[start : start + size, 0], pairs[start : start + size, 1]


def entries(matrix: sparse.csr_array) -> Scorer:
    """Score each pair by its entry in a sparse matrix."""
    matrix.sort_indices()

    def score(u: np.ndarray, v: np.ndarray) -> np.ndarray:
        if u.ndim == 2:
            return matrix[u[:, 0]][:, v].toarray()
        return matrix[u, v] if len(u) else np.zeros(0)

    return score


def look_up(
    make_rows: Callable[[np.ndarray], Matrix], costs: np.ndarray, u: np.ndarray, v: np.ndarray
) -> np.ndarray:
    """Listed entries of a matrix that is too large to hold, made a few rows at a time."""
    order = np.argsort(u, kind="stable")
    nodes, starts, row_of = np.unique(u[order], return_index=True, return_inverse=True)
    starts, values = np.append(starts, len(u)), np.zeros(len(u))
    for block in blocks(costs[nodes]):
        run = slice(starts[block.start], starts[block.stop])
        found = make_rows(nodes[block])[row_of[run] - block.start, v[order[run]]]
        values[order[run]] = dense(found)
    return values


def best_pairs(
    score: Scorer,
    candidates: Iterable[Block],
    k: int | None = None,
    above: float = -np.inf,
    is_excluded: Callable[[np.ndarray], np.ndarray] | None = None,
    ordered: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """The k best pairs (or all) that score above a bound, and their scores.

    Unless pairs are `ordered`, only those whose source is below their target count. The result
    keeps the candidates' order, and the earlier pair wins a tie.
    """
    found = [(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64), np.empty(0))]
    for sources, targets in candidates if k != 0 else ():
        scores = score(sources, targets)
        sources, targets, scores = _passing(sources, targets, scores, above, ordered)
        keep = slice(None) if is_excluded is None else ~is_excluded(np.c_[sources, targets])
        found.append((sources[keep], targets[keep], scores[keep]))
        held = sum(len(part[2]) for part in found)
        if k is not None and held > 1.5 * k:
            found = [_keep_best(found, k)]
            above = found[0][2].min()
        elif k is None and held > MAX_LINKS:
            raise ValueError(
                f"More than {MAX_LINKS:,} pairs pass the threshold, too many links to hold. "
                "Raise the threshold, or use fewer nodes."
            )
    sources, targets, scores = _keep_best(found, k)
    return np.column_stack([sources, targets]), scores


def best_in_rows(sources: np.ndarray, targets: np.ndarray, scores: np.ndarray, k: int) -> Scored:
    """A grid's best pairs for each source: k of them, or a few more for `first_of_each` to cut."""
    k, margin = min(k, len(targets)), 0.5 * 10.0**-DECIMALS
    lowest = np.partition(scores, -k, axis=1)[:, [-k]]
    passes = scores > lowest - margin
    if np.count_nonzero(passes) > 4 * k * len(sources):  # of many ties, the first k will do
        is_tied = passes & (scores < lowest + margin)
        passes &= ~is_tied | (is_tied.cumsum(axis=1) <= k)
    rows, columns = np.divmod(np.flatnonzero(passes), len(targets))
    return sources[rows, 0], targets[columns], scores[rows, columns]


def first_of_each(sources: np.ndarray, targets: np.ndarray, scores: np.ndarray, k: int) -> Scored:
    """Each source's k best pairs, best first. The earlier pair wins a tie."""
    scores = scores.round(DECIMALS)
    order = np.lexsort((-scores, sources))
    places = np.arange(len(order)) - np.searchsorted(sources[order], sources[order])
    kept = order[places < k]
    return sources[kept], targets[kept], scores[kept]


def _passing(
    sources: np.ndarray, targets: np.ndarray, scores: np.ndarray, above: float, ordered: bool
) -> Scored:
    """A block's pairs that count, and that score above the bound."""
    passes, counts = scores > above + 0.5 * 10.0**-DECIMALS, np.not_equal if ordered else np.less
    if scores.ndim == 1:
        rows = columns = cells = np.flatnonzero(passes & counts(sources, targets))
    else:
        overlap = np.searchsorted(targets, sources.max(), side="right")
        passes[:, :overlap] &= counts(sources, targets[:overlap])
        cells = np.flatnonzero(passes)
        rows = cells // len(targets)
        columns = cells - rows * len(targets)
    return sources.ravel()[rows], targets[columns], scores.ravel()[cells].round(DECIMALS)


def _keep_best(found: list[Scored], k: int | None) -> Scored:
    sources, targets, scores = map(np.concatenate, zip(*found, strict=True))
    if k is None or len(scores) <= k:
        return sources, targets, scores
    lowest = np.partition(scores, -k)[-k]
    keep = scores > lowest
    keep[np.flatnonzero(scores == lowest)[: k - np.count_nonzero(keep)]] = True
    kept = np.flatnonzero(keep)
    return sources[kept], targets[kept], scores[kept]
