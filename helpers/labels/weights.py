"""How much of a link's weight should count when labels are predicted."""

import numpy as np
from scipy import sparse

from helpers.core.checks import check_choice
from helpers.core.features import one_hot, reciprocal
from helpers.core.graph import Graph
from helpers.core.splits import without_labels
from helpers.core.structure import SCALES
from helpers.labels.blend import Blend
from helpers.labels.smoothing import FAR, smooth_each, step_matrix
from helpers.labels.validation import label_folds, losses, simplest_good


def choose_weights(graph: Graph, weights: str, seed: int) -> str:
    """For "auto": the scale under which the known labels, spread over the graph, foretell best."""
    check_choice("weights", weights, ["auto", *SCALES])
    if weights != "auto":
        return weights
    if not graph.has_weights or not (folds := label_folds(graph.labels, seed, enough=600)):
        return "none"
    labels, tested = graph.labels[np.concatenate(folds)], {}
    for scale in SCALES:
        step = step_matrix(graph.weighted(scale))
        votes = np.hstack([_spread(step, without_labels(graph, fold), fold) for fold in folds])
        opinions = {"far labels": votes[0], "alternating labels": votes[1]}
        blend = Blend(list(opinions), graph.n_classes).fit(opinions, labels)
        tested[scale] = losses(blend(opinions), labels)
    return simplest_good(tested)


def _spread(step: sparse.csr_array, graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """The known labels that reach these nodes, under a positive and a negative smoothing."""
    votes = one_hot(graph.labels, graph.n_classes)
    votes[graph.known] -= votes[graph.known].mean(axis=0)
    spread = np.stack(smooth_each(step, np.column_stack([votes, graph.known]), [FAR, -FAR], nodes))
    return spread[:, :, :-1] * reciprocal(spread[0, :, -1:])
