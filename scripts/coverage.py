"""Rewrite the coverage table of docs/complete.md: python -m scripts.coverage [--help]

Each case hides something from `complete`, and checks its intervals against what was hidden.
"""

import argparse
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import helpers
from helpers import load_dataset, split_labels, split_links
from helpers.completion.linking import Linking
from helpers.core.splits import future_pairs, split_time
from helpers.data.datasets import WEBKB
from tests.benchmarks.sampler import sample_graph
from tests.completion import puzzles

PAGE = Path(__file__).resolve().parents[1] / "docs" / "complete.md"


def label_checks(truth, shown, seed):
    """Yield the measure, the truth, and the forecast's score, low and high."""
    result = helpers.complete(shown, candidates=[], seed=seed)
    accuracy = helpers.label_accuracy(truth, result.graph.labels, ~shown.known)
    yield "accuracy", accuracy, *chosen(result, "labels")


def link_checks(truth, shown, pairs, is_link, seed, **settings):
    result = helpers.complete(shown.with_labels([-1] * shown.n_nodes), seed=seed, **settings)
    linking: Linking = result._linking
    scores = linking.model.decision_function(linking.graph, pairs)
    yield "AUC", helpers.link_metrics(is_link, scores)["auc"], *chosen(result, "links")
    found = truth.is_known(truth.as_pairs(linking.links)).sum()
    yield f"hits in {linking.k:,}", found, *result.hits


def chosen(result, task):
    return result.report.query("chosen").set_index("task").loc[task, ["score", "low", "high"]]


def at_random(make, seed, known=None):
    truth = make(seed)
    shown = split_labels(truth, known or 0.15 + 0.1 * (seed % 5), seed=seed)[0]
    return label_checks(truth, shown, seed)


def puzzle(make, seed):
    return label_checks(*make(seed), seed)


def missing_links(make, seed):
    truth = make(seed)
    return link_checks(truth, *split_links(truth, seed=seed), seed)


def long_list(seed):
    """A thousand suggestions, on graphs so large that only a shortlist is scored."""
    truth = load_dataset("twitch") if seed % 2 else sample_graph(30_000, True, 20, seed=seed)
    return link_checks(truth, *split_links(truth, seed=seed), seed, n_links=1000)


def unmarked_sides(seed):
    truth = puzzles.random_ratings(seed)
    shown, pairs, is_link = split_links(truth, seed=seed)
    return link_checks(truth, replace(shown, sides=None), pairs, is_link, seed)


def own_candidates(kind, seed):
    truth = load_dataset("facebook-348") if seed % 2 else sample_graph(600, True, 20, seed=seed)
    shown, pairs, is_link = split_links(truth, seed=seed, non_links=kind)
    return list(link_checks(truth, shown, pairs, is_link, seed, candidates=pairs))[:1]


def forecast(name, repeats, seed):
    """The log up to a random moment, as a table of it would be read, and a quarter more."""
    log = puzzles.growing_log(seed) if name == "generated" else load_dataset(name)
    log = split_time(log, np.random.default_rng(seed).uniform(0.01, 0.6))[0]
    past, future = split_time(log, 0.2)
    past, future = past.subgraph(past.degrees > 0), future.subgraph(past.degrees > 0)
    pairs, is_link = future_pairs(past, future, seed, repeats=repeats, ratio=0.5)
    return link_checks(future, past, pairs, is_link, seed, repeats=repeats)


def named(name):
    return lambda seed: load_dataset(WEBKB[seed % 4] if name == "WebKB" else name)


def synthetic(seed):
    return helpers.generate(homophily=0.9 - 0.45 * (seed % 5), seed=seed)


def block_model(seed):
    return sample_graph(1_000, seed % 2, 50 * (seed % 3), seed=seed)


def undated(name, seed):
    """A data set without its times; of a large one, a random part."""
    graph = load_dataset(name)
    graph = graph.with_rows(replace(graph.rows, times=None))
    graph = graph.subgraph(np.random.default_rng(seed).random(graph.n_nodes) < 0.35)
    return graph.subgraph(graph.degrees > 0)


CASES = {
    "labels: cora": partial(at_random, named("cora")),
    "labels: WebKB": partial(at_random, named("WebKB")),
    "labels: s50": partial(at_random, named("s50"), known=0.6),
    "labels: synthetic": partial(at_random, synthetic),
    "labels: block model": partial(at_random, block_model),
    "labels: primary-school, weighted": partial(at_random, named("primary-school")),
    "labels: a column copies the label": partial(puzzle, puzzles.copied_label),
    "labels: cora by snowball": partial(puzzle, puzzles.snowball),
    "labels: hubs are likelier known": partial(puzzle, puzzles.known_hubs),
    "labels: an island of noise": partial(puzzle, puzzles.island),
    "labels: 2% positives": partial(puzzle, puzzles.rare_positives),
    "labels: a skewed column explains all": partial(puzzle, puzzles.skewed_column),
    "links: cora": partial(missing_links, named("cora")),
    "links: WebKB": partial(missing_links, named("WebKB")),
    "links: s50": partial(missing_links, named("s50")),
    "links: facebook-348": partial(missing_links, named("facebook-348")),
    "links: synthetic": partial(missing_links, synthetic),
    "links: block model": partial(missing_links, block_model),
    "links: large, with hubs": long_list,
    "links: college, directed": partial(missing_links, partial(undated, "college")),
    "links: movielens, two sides": partial(missing_links, partial(undated, "movielens")),
    "links: random ratings, sides not given": unmarked_sides,
    "links: candidates, random non-links": partial(own_candidates, "random"),
    "links: candidates, hard non-links": partial(own_candidates, "hard"),
    **{
        f"time: {name}{', repeats' * repeats}": partial(forecast, name, repeats)
        for name in ["hospital", "college", "generated"]
        for repeats in (False, True)
    },
}


def summary(runs):
    runs["inside"] = runs["truth"].between(runs["low"], runs["high"])
    runs = pd.concat([runs, runs.assign(case="**all**")])
    yield "| Case | Measure | Inside the interval | No forecast | Truth | Forecast | Width |"
    yield "|---|---|--:|--:|--:|--:|--:|"
    for (case, measure), group in runs.groupby(["case", "measure"], sort=False):
        given, digits = group.dropna(), 0 if "hits" in measure else 3
        figures = [group["truth"], given["score"], given["high"] - given["low"]]
        cells = [case, measure, f"{given['inside'].sum()} of {len(given)}", len(group) - len(given)]
        cells += [f"{values.mean():.{digits}f}".replace("nan", "–") for values in figures]
        yield f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", help="print the cases that match this pattern instead")
    # The intervals were designed on seeds below 100.
    parser.add_argument("--seeds", nargs=2, type=int, default=[100, 105], metavar=("FROM", "TO"))
    options = parser.parse_args()
    runs = [
        (case, *check)
        for case, run in CASES.items()
        if re.search(options.only or "", case)
        for seed in range(*options.seeds)
        for check in run(seed)
    ]
    runs = pd.DataFrame(runs, columns=["case", "measure", "truth", "score", "low", "high"])
    print(table := "\n".join(summary(runs)))
    if options.only is None:
        markers = re.compile("(<!-- coverage -->\n).*?(<!-- end -->)", re.DOTALL)
        PAGE.write_text(markers.sub(rf"\1{table}\n\n\2", PAGE.read_text("utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
