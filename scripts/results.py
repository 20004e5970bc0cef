"""Rewrite the tables of docs/results.md: python -m scripts.results [TABLE ...]"""

import argparse
import re
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import precision_recall_curve, roc_auc_score

import helpers
from helpers.core.preparation import Preparation
from helpers.data.datasets import FACEBOOK, WEBKB
from helpers.experiments.runs import generate_pair
from helpers.links import shortlist, stacked
from helpers.links.heuristic import HEURISTICS
from tests.benchmarks import boosted
from tests.benchmarks.sampler import named_graph

PAGE = Path(__file__).resolve().parents[1] / "docs" / "results.md"
SEEDS = range(10)


def cell(values, sign=""):
    mean, low, _ = helpers.mean_interval(values)
    return f"{mean:{sign}.3f} ± {mean - low:.3f}"


def row(runs, metric, gains=()):
    """Each method's mean and interval, then paired gains. Several graphs are pooled by seed."""
    scores = runs.pivot_table(metric, "seed", "method", sort=False)
    best = scores.mean().round(3).max()
    cells = {
        n: f"**{cell(s)}**" if round(s.mean(), 3) == best else cell(s) for n, s in scores.items()
    }
    for title, method, rivals in gains:
        rival = scores.filter(rivals).mean().idxmax()
        cells[title] = cell(scores[method] - scores[rival], "+")
    return cells


def graphs_of(name):
    return {"WebKB": list(WEBKB), "synthetic": None}.get(name, name)


def labels():
    methods = {
        "Flat": helpers.FlatClassifier(),
        "Vote": helpers.NeighbourVote(),
        "Iterative": helpers.IterativeClassifier(),
        "Prepared flat": helpers.DiffusionClassifier(smoothing=0),
        "Plain diffusion": helpers.PlainDiffusion(),
        "Diffusion": helpers.DiffusionClassifier(),
    }
    gains = [("Gain", "Diffusion", ["Flat"]), ("Of which preparation", "Prepared flat", ["Flat"])]
    cora, runs = helpers.load_dataset("cora"), []
    for seed in SEEDS:  # sweep keeps a share of the labels, not a count for each class
        shown, hidden = helpers.split_labels(cora, per_class=20, seed=seed)
        for name, method in methods.items():
            guesses = method.fit(shown).predict(shown)
            runs.append((name, seed, helpers.label_accuracy(cora, guesses, hidden)))
    runs = pd.DataFrame(runs, columns=["method", "seed", "accuracy"])
    yield {"Data set": "cora", "Known": "20 a class"} | row(runs, "accuracy", gains)
    cases = [(name, {}) for name in ["cora", "WebKB", "s50", "karate", "synthetic"]]
    for name, settings in [*cases, ("synthetic", {"homophily": -0.9})]:
        known = 0.5 if name in ("WebKB", "s50", "karate") else 0.2
        runs = helpers.sweep(methods, graphs_of(name), seeds=SEEDS, known_labels=known, **settings)
        title = name + "".join(f", {key} {value}" for key, value in settings.items())
        yield {"Data set": title, "Known": f"{known:.0%}"} | row(runs, "accuracy", gains)


def boosting():
    methods = {
        "Flat": helpers.FlatClassifier(),
        "Diffusion": helpers.DiffusionClassifier(),
        "Boosted, no messages": helpers.BoostedClassifier(max_rounds=0),
        "Boosted": helpers.BoostedClassifier(),
    }
    for name, make in boosted.GRAPHS.items():
        runs = []
        for seed in range(10, 15):
            truth = make(seed)
            shown, hidden = helpers.split_labels(truth, 0.5, seed=seed)
            for title, method in methods.items():
                scores = method.fit(shown).predict_proba(shown)[hidden, 1]
                runs.append((title, seed, roc_auc_score(truth.labels[hidden], scores)))
        runs = pd.DataFrame(runs, columns=["method", "seed", "auc"])
        yield {"Data set": name} | row(runs, "auc", [("Gain", "Boosted", ["Diffusion"])])


def weights():
    scales = ["none", "log", "raw", "auto"]
    methods = {scale: helpers.DiffusionClassifier(weights=scale) for scale in scales}
    for name in ["primary-school", "hospital"]:
        runs = helpers.sweep(methods, name, seeds=range(200, 240), known_labels=0.2)
        yield {"Data set": name} | row(runs, "accuracy", [("Gain", "auto", ["none"])])


def fitted_once(model):
    """The model as a function for sweep. Each kind of non-link meets the same training graph."""
    fitted = {}

    def score(graph, pairs):
        key = graph.links.tobytes()
        if key not in fitted:
            fitted[key] = clone(model).fit(graph)
        return fitted[key].decision_function(graph, pairs)

    return score


def prepared_cosine(graph, pairs):
    weighted = Preparation(graph.link_attributes).weighted(graph.link_attributes)
    prepared = helpers.Graph.from_links([], attributes=weighted)
    return (
        helpers.LinkHeuristic("attribute_cosine").fit(prepared).decision_function(prepared, pairs)
    )


def links():
    for name in ["cora", "dblp", "WebKB", *FACEBOOK, "s50", "karate", "synthetic"]:
        models = {heuristic: helpers.LinkHeuristic(heuristic) for heuristic in HEURISTICS}
        models["Logistic"] = helpers.LogisticLinkPredictor(use_labels=False)
        models["Alignment"] = helpers.MatrixAlignment()
        if name == "karate":  # it has no attributes
            del models["attribute_cosine"], models["Logistic"], models["Alignment"]
        methods = {title: fitted_once(model) for title, model in models.items()}
        methods |= {"Prepared cosine": prepared_cosine} if name != "karate" else {}
        methods["Stacked"] = fitted_once(helpers.StackedLinkPredictor())
        is_large = name in ("cora", "dblp", "facebook-107")
        for kind in ["random", "hard"] + ["all"] * (not is_large):
            runs = helpers.sweep(methods, graphs_of(name), seeds=SEEDS, non_links=kind)
            cells = row(runs, "auc", [("Gain", "Stacked", list(HEURISTICS))])
            yield {"Data set": name, "Non-links": kind} | cells


def joint():
    methods = {
        "Flat": helpers.FlatClassifier(),
        "Prepared flat": helpers.DiffusionClassifier(smoothing=0),
        "ICCLP": helpers.ICCLP(),
        "StackedICCLP": helpers.StackedICCLP(),
    }
    gains = [
        ("Gain", "StackedICCLP", ["Flat"]),
        ("Of which preparation", "Prepared flat", ["Flat"]),
    ]
    for name in ["cora", "WebKB", "s50", "synthetic"]:
        for known in (0, 0.5, 1):
            runs = helpers.sweep(
                methods, graphs_of(name), seeds=SEEDS, split="across", known_links=known
            )
            cells = {"Data set": name, "Known links": f"{known:.0%}"} | row(runs, "accuracy", gains)
            if known < 1:
                cells |= {f"{m} link F1": f1 for m, f1 in row(runs, "link_f1").items()}
            if (name, known) == ("synthetic", 0):
                cells["Best threshold's F1"] = cell([best_threshold_f1(seed) for seed in SEEDS])
            yield cells


def best_threshold_f1(seed):
    """The link F1 of the best cut on the cosine, chosen with the answers in hand."""
    truth = generate_pair(seed)[1]
    pairs = np.column_stack(np.triu_indices(truth.n_nodes, 1))
    scores = helpers.LinkHeuristic("attribute_cosine").fit(truth).decision_function(truth, pairs)
    precision, recall, _ = precision_recall_curve(truth.has_links(pairs), scores)
    return np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12))


def misses():
    """Score all pairs, and again only a shortlist as short for each node as a large graph's."""
    for name in ["cora", "dblp", "facebook-107", "3e3 heavy", "3e3"]:
        graph, runs = named_graph(name), []
        for seed in SEEDS[:3]:
            train = helpers.split_links(graph, seed=seed)[0]
            top = partial(helpers.StackedLinkPredictor().fit(train).top_links, train, 1_000)
            exact = top()[["source", "target"]].to_numpy()
            with (
                patch.object(stacked, "MAX_EXACT_PAIRS", 0),
                patch.object(shortlist, "AT_LEAST", graph.n_nodes),
            ):
                quick = top()[["source", "target"]].to_numpy()
            missed = ~graph.with_links(quick).has_links(exact)
            real = [graph.has_links(pairs).sum() for pairs in (exact, quick)]
            runs.append([missed[:100].mean(), missed.mean(), *real])
        hundred, thousand, all_pairs, shortlisted = np.mean(runs, axis=0)
        yield {
            "Graph": {"3e3": "block model", "3e3 heavy": "block model with hubs"}.get(name, name),
            "Missed, of the best 100": f"{hundred:.0%}",
            "Of the best 1,000": f"{thousand:.0%}",
            "Real links in 1,000: all pairs": f"{all_pairs:.0f}",
            "Shortlist": f"{shortlisted:.0f}",
        }


def write(name, rows):
    """Replace what stands between the table's two markers in the page."""
    table = pd.DataFrame(rows).fillna("–").rename(columns=lambda title: title.replace("_", " "))
    lines = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    text = "".join(f"| {' | '.join(line)} |\n" for line in lines).replace(" ± ", "\xa0±\xa0")
    markers = re.compile(f"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page = markers.sub(lambda found: f"{found[1]}{text}\n{found[2]}", PAGE.read_text("utf-8"))
    PAGE.write_text(page, encoding="utf-8")
    print(text, flush=True)


if __name__ == "__main__":
    tables = {table.__name__: table for table in [labels, boosting, weights, links, joint, misses]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TABLE", help=", ".join(tables))
    names = parser.parse_args().names or list(tables)
    if unknown := set(names) - set(tables):
        parser.error(f"There is no table {unknown.pop()!r}. Choose from {', '.join(tables)}.")
    for name in names:
        write(name, tables[name]())
