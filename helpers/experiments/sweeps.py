"""Run methods over a grid of settings and seeds, and sum up the scores."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import signature
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, is_classifier

from helpers.core.checks import check_choice, check_count
from helpers.core.estimator import check_graph
from helpers.core.graph import Graph
from helpers.core.metrics import mean_interval, paired_interval
from helpers.core.progress import progress
from helpers.data.datasets import load_dataset
from helpers.experiments import runs
from helpers.labels.contract import as_classifier

Row = dict[str, Any]
Seeds = int | Iterable[int]


def sweep(
    methods: Any,
    graphs: Any = None,
    *,
    seeds: Seeds = 10,
    n_jobs: int | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Score each method at every combination of settings and seeds, all on the same splits.

    methods   one, a list, or a dict by name, of: classifiers, link predictors, joint models,
              `function(graph)` giving labels or probabilities, and `function(graph, pairs)` giving
              scores. A function may also take `seed`, and may return a number or a dict of its own.
    graphs    a Graph or a data set's name, or a list or dict of them; by default `generate`
    seeds     how many, or which
    n_jobs    workers: one by default, or a cluster's inside `joblib.parallel_config("dask")`
    settings  a value or a list of values for any setting of `generate`, of a method, or below

    Labels are scored by `accuracy` on hidden nodes; a joint model's links by `link_f1`.
      split="within" fits and predicts on one graph, with known_labels=0.2 and known_links=1.
      split="across" fits on a second generated graph, or on half of a given one, and has
      known_labels=0. A function with an argument `train` receives that graph.
    Link predictors get `link_metrics` on `split_links`, with test_fraction, non_links and ratio.
      split="time" forecasts the latest rows; repeats=True counts links that recur. The seeds then
      share one future, so their interval says nothing of another period.
      top_k=20 adds `ranking_metrics` of each node's best 20: the default with two sides.
      missing=True tells `fit` which pairs are held out, though not which are links.

    >>> from helpers import FlatClassifier, NeighbourVote
    >>> sweep([FlatClassifier(), NeighbourVote()], homophily=[0, 1], seeds=3).columns.tolist()
    ['homophily', 'method', 'seed', 'accuracy']
    """
    methods = {name: _checked(m, settings) for name, m in _by_name(methods, "methods").items()}
    allowed = set() if graphs is not None else set(runs.GENERATOR_SETTINGS)
    for method in methods.values():
        allowed |= runs.LINK_SETTINGS if runs.predicts_links(method) else runs.LABEL_SETTINGS
        allowed |= runs.settings_of(method)
    if "seed" in settings:
        raise ValueError("sweep takes seeds, not seed: seeds=10, or seeds=[3] for just one.")
    for name in settings:
        check_choice("A setting of these methods and graphs", name, sorted(allowed - {"seed"}))
    grid = {name: _listed(values, name) for name, values in settings.items()}
    given = {} if graphs is None else load_graphs(graphs)
    cases = [
        ({"graph": name} if name is not None else {}, graph, dict(zip(grid, values, strict=True)))
        for name, graph in given.items() or [(None, None)]
        for values in product(*grid.values())
    ]
    return run_all([partial(_run, methods, *case) for case in cases], seeds, n_jobs)


def run_all(
    cases: Iterable[Callable[[int], list[Row]]], seeds: Seeds, n_jobs: int | None
) -> pd.DataFrame:
    """Call each case with each seed, and gather the rows in that order, whoever computes them."""
    seeds = list(range(seeds) if isinstance(seeds, Integral) else seeds)  # type: ignore[arg-type]
    if not seeds or len(set(seeds)) < len(seeds):
        raise ValueError("seeds must be a count of 1 or more, or list each seed once.")
    for seed in seeds:
        check_count("Each seed", seed, 0, runs.SEED_LIMIT - 1)
    calls = [delayed(case)(int(seed)) for case in cases for seed in seeds]
    results = Parallel(n_jobs, return_as="generator")(calls)
    return pd.DataFrame([row for rows in progress(results, "Runs", len(calls)) for row in rows])


def summarise(
    results: pd.DataFrame, metric: str | None = None, baseline: str | None = None
) -> pd.DataFrame:
    """Each setting's mean over seeds with its 95% interval, and its paired gain over a baseline.

    Columns before `seed` are settings. Those after it are metrics, and the first is the default.

    >>> scores = {"method": list("aabb"), "seed": [0, 1, 0, 1], "auc": [0.5, 0.7, 0.6, 0.8]}
    >>> summarise(pd.DataFrame(scores), baseline="a").round(2).gain_low.tolist()
    [0.0, 0.1]
    """
    columns = list(results.columns)
    if "seed" not in columns[1:-1]:
        raise ValueError("results needs columns as sweep gives them: settings, seed, metrics.")
    keys, metrics = columns[: columns.index("seed")], columns[columns.index("seed") + 1 :]
    metric = metric or metrics[0]
    check_choice("metric", metric, metrics)
    if results.duplicated([*keys, "seed"]).any():
        raise ValueError("Some rows share their settings and seed. Keep every setting's column.")
    scored = results.loc[results[metric].notna(), [*keys, "seed", metric]]
    if baseline is not None:
        check_choice("baseline", baseline, scored["method"].unique())
        base = scored[scored["method"] == baseline].drop(columns="method")
        scored = scored.merge(base.rename(columns={metric: "_base"}), how="left")
    rows = []
    for values, group in scored.groupby(keys, sort=False, dropna=False):
        row = dict(zip(keys, values, strict=True)) | mean_interval(group[metric])._asdict()
        if baseline is not None:
            gain = paired_interval(group[metric], group["_base"])
            row |= {"gain": gain.mean, "gain_low": gain.low, "gain_high": gain.high}
        rows.append(row)
    return pd.DataFrame(rows)


def load_graphs(graphs: Any) -> dict[Any, Graph]:
    """Graphs by name, from a Graph or a data set's name, or from a list or dict of them."""
    named = _by_name(graphs, "graphs")
    for name, graph in named.items():
        named[name] = load_dataset(graph) if isinstance(graph, str) else graph
        check_graph(named[name])
    return named


def _run(methods: Row, key: Row, graph: Graph | None, settings: Row, seed: int) -> list[Row]:
    run = runs.Run(graph, seed, settings)
    key = key | {name: v if np.isscalar(v) else _name(v) for name, v in settings.items()}
    return [key | {"method": name, "seed": seed} | run.scores(m) for name, m in methods.items()]


def _checked(method: Any, settings: Row) -> Any:
    method = method() if isinstance(method, type) else method
    if not (runs.is_model(method) or callable(method)):
        raise TypeError(f"A method is a function, or a model such as ICCLP(), not {method!r}.")
    if not runs.is_model(method):
        for name, argument in list(signature(method).parameters.items())[1:]:
            is_needed = argument.default is argument.empty and "*" not in str(argument)
            if is_needed and name not in [*settings, "pairs", "train", "seed"]:
                raise TypeError(
                    f"{_name(method)} needs {name!r}. Give sweep a value for it or, if it is the "
                    "pairs to score, name it pairs."
                )
    # Any scikit-learn classifier knows nothing of graphs, and so becomes a flat one.
    is_flat = isinstance(method, BaseEstimator) and is_classifier(method)
    return as_classifier(method) if is_flat else method


def _listed(values: Any, what: str) -> list[Any]:
    is_one = isinstance(values, str) or hasattr(values, "fit") or hasattr(values, "edges")
    values = [values] if is_one or not np.iterable(values) else list(values)
    if not values:
        raise ValueError(f"{what} is empty. Give at least one.")
    return values


def _by_name(items: Any, what: str) -> dict[Any, Any]:
    if isinstance(items, Mapping) and items:
        return dict(items)
    listed = _listed(items, what)
    named = {_name(item): item for item in listed}
    if len(named) < len(listed):
        raise ValueError(f"Two {what} have the same name. Name them in a dict: {{'a': ...}}.")
    return named


def _name(item: Any) -> str:
    if isinstance(item, Graph):
        return f"{item.n_nodes:,} nodes, {item.n_links:,} links"
    if runs.is_model(item) and not isinstance(item, BaseEstimator | type):
        return type(item).__name__
    return getattr(item, "__name__", None) or " ".join(str(item).split()).removesuffix("()") or "()"
