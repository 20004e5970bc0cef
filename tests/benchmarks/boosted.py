"""BoostedClassifier beside a tuned GraphSAGE in PyTorch Geometric, with half of the labels known.

python -m tests.benchmarks.boosted [GRAPH ...] [--seeds 10 11 12]

GraphSAGE is tuned on the first seed's split: a fifth of the known labels picks its depth, width
and epoch. Each seed then trains that network afresh on all known labels, for that many epochs.
"""

import argparse
import time
from itertools import product

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import quantile_transform
from threadpoolctl import threadpool_limits

import helpers
from helpers.core.features import dense
from tests.benchmarks.puzzles import minesweeper, products

GRAPHS = {
    "twitch": lambda seed: helpers.load_dataset("twitch"),
    "minesweeper": lambda seed: minesweeper(seed=seed),
    "products": lambda seed: products(seed=seed),
}
DEPTHS, WIDTHS, MAX_EPOCHS, PATIENCE = (2, 4, 8), (32, 64), 400, 60


def sage_epochs(graph, taught, depth, width):
    """Yield each node's score after each epoch, as a function, so that unused ones cost nothing.

    The layers are residual and normalised, and the skewed columns are made Gaussian.
    """
    import torch
    from torch import nn
    from torch_geometric.nn import SAGEConv

    torch.manual_seed(0)
    torch.set_num_threads(1)
    table = np.column_stack([dense(graph.attributes), graph.degrees]).astype(float)
    is_number = [len(np.unique(column)) > 2 for column in table.T]
    table[:, is_number] = quantile_transform(table[:, is_number], output_distribution="normal")
    x, labels = torch.tensor(table, dtype=torch.float32), torch.tensor(graph.labels[taught])
    a = graph.adjacency
    links = torch.sparse_csr_tensor(
        a.indptr.astype(int), a.indices.astype(int), a.data.astype("float32"), a.shape
    )
    first, last = nn.Linear(x.shape[1], width), nn.Linear(width, 2)
    layers = nn.ModuleList(SAGEConv(width, width) for _ in range(depth))
    norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth))
    optimiser = torch.optim.Adam(nn.ModuleList([first, last, layers, norms]).parameters(), 0.01)

    def forward(training):
        hidden = first(x)
        for layer, norm in zip(layers, norms, strict=True):
            hidden = hidden + torch.dropout(layer(norm(hidden), links).relu(), 0.2, training)
        return last(hidden)

    @torch.no_grad()
    def scores():
        return forward(False).diff(dim=1).numpy().ravel()

    while True:
        optimiser.zero_grad()
        nn.functional.cross_entropy(forward(True)[taught], labels).backward()
        optimiser.step()
        yield scores


def tune(graph):
    """The depth, width and number of epochs with the best AUC on a fifth of the known labels."""
    rest, held = helpers.split_labels(graph, 0.8)
    aucs = {}
    for depth, width in product(DEPTHS, WIDTHS):
        epochs, best = sage_epochs(graph, np.flatnonzero(rest.known), depth, width), (0, 0)
        for epoch, scores in enumerate(epochs, start=1):
            if epoch % 10 == 0:
                aucs[depth, width, epoch] = roc_auc_score(graph.labels[held], scores()[held])
                best = max(best, (aucs[depth, width, epoch], epoch))
            if epoch >= min(MAX_EPOCHS, best[1] + PATIENCE):
                break
    return max(aucs, key=aucs.get)


def sage(graph, depth, width, n_epochs):
    epochs = sage_epochs(graph, np.flatnonzero(graph.known), depth, width)
    return [next(epochs) for _ in range(n_epochs)][-1]()


def boosted(graph):
    return helpers.BoostedClassifier().fit(graph).predict_proba(graph)[:, 1]


def timed(job, *arguments):
    start = time.process_time()
    return job(*arguments), time.process_time() - start


def contest(name, seeds):
    settings, runs = None, []
    for seed in seeds:
        truth = GRAPHS[name](seed)
        graph, hidden = helpers.split_labels(truth, 0.5, seed=seed)
        if settings is None:
            settings, tuning = timed(tune, graph)
        for scores, seconds in timed(boosted, graph), timed(sage, graph, *settings):
            runs.append((roc_auc_score(truth.labels[hidden], scores[hidden]), seconds))
    (ours, quick), (theirs, slow) = np.mean(runs[::2], axis=0), np.mean(runs[1::2], axis=0)
    return (
        f"| {name} | {ours:.3f} / {theirs:.3f} | {quick:.2g} / {slow:.3g} | {slow / quick:.1f}× "
        f"| {(slow + tuning) / quick:.0f}× | {', '.join(map(str, settings))} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="*", default=list(GRAPHS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[10, 11, 12])
    options = parser.parse_args()
    print("| Graph | AUC | Seconds | Faster by | With its tuning | Depth, width, epochs |")
    print("|---|--:|--:|--:|--:|---|")
    with threadpool_limits(1):
        for graph_name in options.graphs:
            print(contest(graph_name, options.seeds), flush=True)
