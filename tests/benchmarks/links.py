"""What times, direction and two sides are worth. Name some tables to make only those."""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

import helpers
from helpers import EASE, Graph, LinkHeuristic, StackedLinkPredictor
from helpers.core.splits import without_labels

LOGS = ["hospital", "primary-school", "college"]


def message_log(n_rows, seed=0):
    """Messages among a twentieth as many people, mostly within groups, in bursts that repeat."""
    rng, n_people, n_pairs = np.random.default_rng(seed), n_rows // 20, n_rows // 3
    activity = 1 + rng.pareto(1.5, n_people)
    sources, strangers = rng.choice(n_people, (2, n_pairs), p=activity / activity.sum())
    mates = sources // 50 * 50 + rng.integers(50, size=n_pairs)
    targets = np.where(rng.random(n_pairs) < 0.7, mates, strangers)
    pair = (n_pairs * rng.random(n_rows) ** 2).astype(int)
    times = (rng.random(n_pairs)[pair] + rng.exponential(0.1, n_rows)) % 1
    return pd.DataFrame({"source": sources[pair], "target": targets[pair], "time": times})


def shoppers(n_users=3_000, n_items=2_000, seed=0):
    """A sparse graph with two sides: each user picks about seven items, from a few of 30 kinds."""
    rng = np.random.default_rng(seed)
    tastes, kinds = rng.dirichlet(np.full(30, 0.05), n_users), rng.integers(30, size=n_items)
    appeal = (tastes[:, kinds] + 0.003) * (1 + rng.pareto(1.5, n_items))
    chances = appeal / appeal.sum(axis=1, keepdims=True) * rng.lognormal(1.8, 0.6, (n_users, 1))
    links = np.argwhere(rng.random(chances.shape) < chances) + [0, n_users]
    return Graph.from_links(links, sides=np.repeat([0, 1], [n_users, n_items]))


def plain(graph):
    """The graph without its weights, times and direction."""
    return replace(graph, rows=None, directed=False)


def best(model, graph, k, **options):
    return model.fit(graph).top_links(graph, k, **options)


def completed(graph, k, **options):
    """What `complete` suggests, as node numbers."""
    links = helpers.complete(without_labels(graph), n_links=k, **options).links
    return (
        pd.Index(graph.node_names)
        .get_indexer(links[["source", "target"]].to_numpy().ravel())
        .reshape(-1, 2)
    )


def forecasts(seed):
    """Real links among the best 500 pairs, when the last fifth of the rows is the future."""
    for name in LOGS:
        log = replace(helpers.load_dataset(name), directed=False)
        past, future = helpers.split_time(log)
        found = {
            "repeats: frequency": best(LinkHeuristic("frequency"), past, 500, repeats=True),
            "repeats: recency": best(LinkHeuristic("recency"), past, 500, repeats=True),
            "repeats: stacked": best(StackedLinkPredictor(seed, 0.25, True), past, 500),
            "repeats: complete": completed(past, 500, repeats=True, seed=seed),
            "new: without times": best(StackedLinkPredictor(seed), plain(past), 500),
            "new: stacked": best(StackedLinkPredictor(seed, 0.25), past, 500),
            "new: complete": completed(past, 500, seed=seed),
        }
        yield name, {method: future.is_known(pairs).sum() for method, pairs in found.items()}


def direction(seed):
    """Real ordered pairs among the best 100, on college."""
    log = helpers.load_dataset("college")
    timeless = log.with_rows(replace(log.rows, times=None))
    tasks = {
        "the last fifth": (helpers.split_time(log)[0], 0.25),
        "a tenth at random": (helpers.split_links(timeless, seed=seed)[0], None),
    }
    for task, (shown, horizon) in tasks.items():
        undirected = shown.as_pairs(best(StackedLinkPredictor(seed), plain(shown), 50))
        found = {
            "undirected, both ways": np.vstack([undirected, undirected[:, ::-1]]),
            "reciprocity": best(LinkHeuristic("reciprocity"), shown, 100),
            "stacked": best(StackedLinkPredictor(seed, horizon), shown, 100),
            "complete": completed(shown, 100, seed=seed),
        }
        yield task, {method: log.is_known(pairs).sum() for method, pairs in found.items()}


def sides(seed):
    """Each user's recall@20, with a fifth of the links hidden at random."""
    ratings = plain(helpers.load_dataset("movielens"))
    few = ratings.links[np.random.default_rng(seed).random(ratings.n_links) < 0.15]
    graphs = {
        "movielens": ratings,
        "15% of it": ratings.with_links(few),
        "shoppers": shoppers(seed=seed),
    }
    for name, graph in graphs.items():
        train, pairs, is_link = helpers.split_links(graph, 0.2, seed)
        users = np.flatnonzero(graph.sides == 0)
        models = {
            "popularity": LinkHeuristic("preferential_attachment"),
            "three-step paths": LinkHeuristic("three_step_paths"),
            "EASE": EASE(),
            "stacked": StackedLinkPredictor(seed),
        }
        tables = {method: m.fit(train).recommend(train, 20, users) for method, m in models.items()}
        yield (
            name,
            {
                method: helpers.ranking_metrics(train, table, pairs[is_link])["recall@20"]
                for method, table in tables.items()
            },
        )


TABLES = {table.__name__: table for table in [forecasts, direction, sides]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--seeds", type=int, nargs="+", default=[10, 11, 12])
    options = parser.parse_args()
    for table in map(TABLES.get, options.tables):
        runs = pd.concat(pd.DataFrame(dict(table(seed))) for seed in options.seeds)
        print(
            table.__doc__, runs.groupby(level=0, sort=False).mean().round(3), sep="\n", flush=True
        )


if __name__ == "__main__":
    main()
