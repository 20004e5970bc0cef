"""Weights, times, direction and sides, against plain loops over the rows."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from helpers import Graph, future_pairs, split_links, split_nodes, split_time
from helpers.core.candidates import count_candidates
from helpers.core.splits import deal_folds

seeds = st.integers(0, 1000)
fractions = st.floats(0.05, 0.95)


@st.composite
def logs(draw):
    """A timed, weighted log with repeats and ties, with or without a direction and sides."""
    rng, n_nodes = np.random.default_rng(draw(seeds)), draw(st.integers(6, 14))
    sides = rng.permutation(n_nodes) % 2 if draw(st.booleans()) else None
    pairs = rng.integers(n_nodes, size=(draw(st.integers(6, 30)), 2))
    if sides is not None:
        pairs = pairs[sides[pairs[:, 0]] != sides[pairs[:, 1]]]
        pairs = pairs[sides[pairs[:, 0]] == 1] if draw(st.booleans()) else pairs
    weights, times = rng.integers(1, 5, (2, len(pairs)))
    graph = Graph.from_links(
        pairs, n_nodes, weights=weights, times=times, directed=draw(st.booleans()), sides=sides
    )
    assume(graph.n_links >= 2)
    return graph


def rows_of(graph):
    names = graph.node_names
    return Counter((names[u], names[v], *rest) for u, v, *rest in graph.records.to_numpy(int))


def as_set(graph, pairs):
    return {(u, v) if graph.directed else frozenset([u, v]) for u, v, *_ in pairs}


def candidates(graph):
    pairs = list(permutations(range(graph.n_nodes), 2))
    if graph.sides is not None:
        starts = {graph.sides[u] for u, *_ in rows_of(graph)}
        pairs = [p for p in pairs if graph.sides[p[0]] != graph.sides[p[1]]]
        pairs = [p for p in pairs if graph.sides[p[0]] in starts]
    return as_set(graph, pairs)


@given(logs(), st.booleans(), st.sampled_from([None, 2]))
def test_weights_add_up(graph, directed, half_life):
    expected, latest = np.zeros((graph.n_nodes, graph.n_nodes)), graph.records.time.max()
    for u, v, weight, time in rows_of(graph).elements():
        weight *= 0.5 ** ((latest - time) / half_life) if half_life else 1
        expected[u, v] += weight
        expected[v, u] += 0 if directed and graph.directed else weight
    assert np.allclose(graph.weighted("raw", directed, half_life).toarray(), expected)
    assert np.array_equal(graph.weighted("none", directed).toarray(), expected > 0)
    assert np.array_equal(graph.adjacency.toarray(), expected + expected.T > 0)
    assert count_candidates(graph) == len(candidates(graph))


@pytest.mark.parametrize("kind", ["random", "hard", "all"])
@given(logs(), fractions, seeds, st.sampled_from([1, 2]))
def test_a_hidden_link_leaves_no_row_and_other_rows_stay(kind, graph, fraction, seed, ratio):
    try:
        train, pairs, is_link = split_links(graph, fraction, seed, non_links=kind, ratio=ratio)
    except ValueError as error:
        assert "The test needs" in str(error)
        assume(False)
    hidden, non_links = as_set(graph, pairs[is_link]), as_set(graph, pairs[~is_link])
    kept = [row for row in rows_of(graph).elements() if not as_set(graph, [row]) & hidden]
    assert rows_of(train) == Counter(kept)
    assert {frozenset(row[:2]) for row in kept} == set(map(frozenset, train.links))
    assert len(hidden | non_links) == len(pairs)
    assert non_links <= candidates(graph) - as_set(graph, rows_of(graph))
    if kind == "all":
        assert non_links == candidates(train) - as_set(graph, rows_of(graph))
    else:
        assert len(non_links) == ratio * len(hidden)
    if not graph.directed:  # the order of a pair's ends must not tell links from non-links
        assert (pairs[:, 0] < pairs[:, 1]).all()
    if kind == "hard" and graph.sides is not None:
        assert np.linalg.matrix_power(train.adjacency.toarray(), 3)[*pairs[~is_link].T].all()


@given(logs(), fractions, st.booleans())
def test_the_past_is_whole_and_no_instant_is_cut(graph, fraction, repeats):
    assume(graph.records.time.nunique() > 1)
    past, future = split_time(graph, fraction)
    assert rows_of(past) + rows_of(future) == rows_of(graph)
    assert past.records.time.max() < future.records.time.min()
    times = graph.records.time
    misses = [abs((times > cut).mean() - fraction) for cut in sorted(set(times))[:-1]]
    assert abs(len(future.records) / len(times) - fraction) == pytest.approx(min(misses))

    before = set() if repeats else as_set(graph, rows_of(past))
    coming = as_set(graph, rows_of(future)) - before
    assume(coming and candidates(past) - coming - before)
    pairs, is_link = future_pairs(past, future, repeats=repeats, non_links="all")
    assert as_set(graph, pairs[is_link]) == coming
    assert as_set(graph, pairs[~is_link]) == candidates(past) - coming - before


@given(logs(), seeds)
def test_parts_of_a_graph_keep_their_own_rows(graph, seed):
    train, test, truth = split_nodes(graph, known_links=0.5, seed=seed)
    for part in (train, truth):
        names = set(part.node_names)
        inside = [row for row in rows_of(graph).elements() if {*row[:2]} <= names]
        assert rows_of(part) == Counter(inside)
        assert part.directed == graph.directed
        assert graph.sides is None or (part.sides == graph.sides[part.node_names]).all()
    assert set(map(frozenset, test.rows.pairs)) == set(map(frozenset, test.links))


@pytest.mark.parametrize("kind", ["random", "hard"])
def test_an_inner_split_never_draws_the_outer_test_pairs(kind):
    ring = Graph.from_links([(i, (i + step) % 20) for i in range(20) for step in (1, 2, 5)])
    clashes = {True: 0, False: 0}
    for seed in range(30):
        train, outer, _ = split_links(ring, 0.2, seed)
        for excludes in clashes:
            exclude = outer if excludes else None
            inner = split_links(train, 0.2, seed, non_links=kind, exclude=exclude)[1]
            clashes[excludes] += len(as_set(ring, inner) & as_set(ring, outer))
    assert clashes[True] == 0 < clashes[False]


@pytest.mark.parametrize(
    ("links", "weights"),
    [
        ([(0, 1), (1, 2)], None),
        ([(0, 1), (1, 0), (2, 1), (1, 2), (2, 2)], None),
        ([(0, 1), (0, 1)], [2]),
        ([(0, 1), (1, 0), (1, 2)], [2, 1]),
    ],
)
def test_rows_are_kept_only_if_they_say_more_than_the_links(links, weights):
    graph = Graph.from_links(links)
    assert (graph.records is None) == (weights is None)
    assert graph.weighted()[*graph.links.T].tolist() == (weights or [1, 1])


def test_a_weight_of_zero_is_no_link_and_a_new_link_gets_a_row():
    graph = Graph.from_links([(0, 1), (1, 2), (2, 3)], weights=[0, 2, 3], times=[9, 1, 2])
    changed = graph.with_links([(2, 1), (3, 0)])
    assert rows_of(changed) == Counter([(1, 2, 2, 1), (3, 0, 1, 1)])


def test_dates_of_any_kind_give_ages_in_seconds():
    east = timezone(timedelta(hours=2))
    for times in [
        [date(2020, 1, 1), date(2020, 1, 2)],
        pd.to_datetime(["2020-01-01", "2020-01-02"]).to_series(),
        [datetime(2020, 1, 1, tzinfo=UTC), datetime(2020, 1, 2, 2, tzinfo=east)],
    ]:
        assert Graph.from_links([(0, 1), (1, 2)], times=times).rows.ages.tolist() == [86_400, 0]


def test_names_work_as_well_as_numbers():
    names = {"node_names": ["2", "b", "c", "d"], "display_names": ["Oak", "Elm", "Elm", "b"]}
    graph = Graph.from_links([("2", "b"), ("b", "c"), ("c", "d")], directed=True, **names)
    assert graph.node_numbers(["2", 2, "Oak", "b"]).tolist() == [0, 2, 0, 1]
    assert graph.is_known([("b", "c"), ("c", "b")]).tolist() == [True, False]
    assert graph.subgraph(["d", "c"]).known_pairs.tolist() == [[1, 0]]
    held_out = pd.DataFrame({"score": [1], "target": ["c"], "source": ["b"]})
    assert split_links(graph, held_out=held_out)[0].links.tolist() == [[0, 1], [2, 3]]
    for name, message in [("Elm", "Several nodes"), ("e", "No node is named 'e'")]:
        with pytest.raises(ValueError, match=message):
            graph.node_numbers([name])


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"weights": [1]}, "one a row"),
        ({"weights": [1, -1]}, "Row 1 has the weight -1"),
        ({"weights": [1, np.nan]}, "Row 1 has the weight nan"),
        ({"times": [1, np.nan]}, "Row 1 has no time"),
        ({"times": ["May", "June"]}, "numbers or dates"),
        ({"sides": [0, 1, 1]}, r"\[1, 2\] joins two nodes of one side"),
        ({"sides": [0, 1, 2]}, "0 or 1"),
    ],
)
def test_bad_rows_are_refused(parts, message):
    with pytest.raises(ValueError, match=message):
        Graph.from_links([(0, 1), (1, 2)], **parts)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=40), st.integers(2, 6), seeds)
def test_folds_share_out_every_item_and_class(classes, n_folds, seed):
    classes = np.array(classes)
    folds = deal_folds(np.arange(len(classes)), n_folds, classes=classes, seed=seed)
    assert sorted(np.concatenate(folds)) == list(range(len(classes)))
    assert np.ptp([np.bincount(classes[fold], minlength=4) for fold in folds], axis=0).max() <= 1
