"""sweep: the same numbers as by hand, nothing hidden reaches a method, any number of workers."""

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

from helpers import (
    ICCLP,
    FlatClassifier,
    Graph,
    IterativeClassifier,
    LinkHeuristic,
    MatrixAlignment,
    NeighbourVote,
    generate,
    homophily,
    link_f1,
    link_metrics,
    load_dataset,
    split_labels,
    split_links,
    summarise,
    sweep,
)
from helpers.experiments.runs import generate_pair


def test_a_row_for_every_setting_seed_and_method():
    methods = [FlatClassifier(), NeighbourVote()]
    results = sweep(methods, n_nodes=60, homophily=np.array([0, 1]), seeds=[4, 7])
    assert list(results.columns) == ["n_nodes", "homophily", "method", "seed", "accuracy"]
    assert list(results["method"].unique()) == ["FlatClassifier", "NeighbourVote"]
    assert len(results) == len(results.drop_duplicates(["homophily", "method", "seed"])) == 8
    assert not hasattr(methods[0], "model_")


def test_a_classifier_is_scored_on_the_hidden_nodes_alone():
    graph = generate(n_nodes=80, seed=3)
    observed, hidden = split_labels(graph, 0.5, seed=3)
    by_hand = np.mean((FlatClassifier().fit(observed).predict(observed) == graph.labels)[hidden])
    assert sweep(FlatClassifier(), n_nodes=80, known_labels=0.5, seeds=[3]).accuracy[0] == by_hand


@pytest.mark.parametrize("missing", [False, True])
def test_a_link_predictor_gets_the_scores_of_its_split(missing):
    train, pairs, is_link = split_links(load_dataset("s50"), 0.3, seed=2, non_links="hard")
    model = MatrixAlignment(0.5).fit(train, pairs if missing else None)
    by_hand = link_metrics(
        is_link, model.decision_function(train, pairs).round(9), model.predict(train, pairs)
    )
    settings = {"regularization": 0.5, "test_fraction": 0.3, "non_links": "hard"}
    row = sweep(MatrixAlignment(), "s50", seeds=[2], missing=missing, **settings).iloc[0]
    assert (row.graph, row.auc, row.link_accuracy) == ("s50", by_hand["auc"], by_hand["accuracy"])


def test_a_joint_model_is_scored_on_labels_and_links():
    train, truth = generate_pair(1, n_nodes=150)
    result = ICCLP().fit(train).predict(truth.with_labels([-1] * 150).with_links([]))
    row = sweep(ICCLP(), n_nodes=150, split="across", known_links=0, seeds=[1]).iloc[0]
    assert row.accuracy == np.mean(result.labels == truth.labels)
    assert row.link_f1 == link_f1(truth, result) > 0


def test_methods_meet_the_same_split_and_never_what_is_hidden():
    truth, seen = generate(n_nodes=50), []
    truth = truth.with_beliefs(np.eye(2)[truth.labels])

    def peek(graph):
        seen.append(graph)
        return graph.guesses

    results = sweep({"a": peek, "b": peek}, truth, known_links=0.5, seeds=2)
    assert (results.accuracy == 0).all()
    assert seen[0] is seen[1] and not np.array_equal(seen[1].known, seen[2].known)
    assert {(g.known.sum(), g.n_links) for g in seen} == {(10, round(truth.n_links / 2))}


def test_held_out_links_cannot_be_looked_up():
    results = sweep(lambda graph, pairs: graph.has_links(pairs), "karate", seeds=3)
    assert (results.auc == 0.5).all()


def test_training_and_test_graphs_share_nothing():
    def overlap(graph, train):
        return {
            "shared": len({*graph.node_names} & {*train.node_names}),
            "known": graph.known.sum(),
        }

    results = sweep(overlap, "s50", split="across", seeds=2)
    assert not results[["shared", "known"]].any(axis=None)
    graphs = [graph for seed in range(10) for graph in generate_pair(seed, n_nodes=30)]
    assert len({graph.link_attributes.tobytes() for graph in graphs}) == 20


def test_a_students_own_model_function_and_measurement():
    class Constant:
        def fit(self, graph):
            self.label = np.bincount(graph.labels[graph.known]).argmax()

        def predict(self, graph):
            return np.full(graph.n_nodes, self.label)

    def guess(graph, label):
        return np.full(graph.n_nodes, label)

    results = sweep([Constant(), guess, GaussianNB()], "s50", label=[0, 1], seeds=1)
    scores = results.pivot(index="method", columns="label", values="accuracy")
    assert scores.loc["guess"].sum() == pytest.approx(1)
    assert scores.loc["Constant", 0] in scores.loc["guess"].tolist()
    assert scores.loc["GaussianNB"].nunique() == 1
    measured = sweep(homophily, n_nodes=40, known_labels=1, seeds=1)
    assert measured.score[0] == homophily(generate(n_nodes=40))


def test_a_function_may_ask_for_the_seed():
    assert sweep(lambda graph, seed: seed, "karate", seeds=[5, 2]).score.tolist() == [5, 2]


def test_a_setting_that_is_itself_a_list_can_be_summarised():
    results = sweep(MatrixAlignment(), "s50", topology=[[], ["common_neighbours"]], seeds=2)
    assert summarise(results)["mean"].nunique() == 2


def mixed_sweep(**options):
    methods = [IterativeClassifier(), LinkHeuristic(), lambda graph: graph.degrees % 2]
    return sweep(methods, n_nodes=60, homophily=[0, 1], seeds=3, **options)


def test_results_do_not_depend_on_the_workers():
    pd.testing.assert_frame_equal(mixed_sweep(n_jobs=2), mixed_sweep(), check_exact=True)


def test_the_same_call_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **local) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config("dask"),
    ):
        results = mixed_sweep()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    pd.testing.assert_frame_equal(results, mixed_sweep(), check_exact=True)


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ([[]], {}, "methods is empty"),
        ([[FlatClassifier(), FlatClassifier()]], {}, "same name"),
        ([lambda graph, edges: 0], {}, "name it pairs"),
        ([FlatClassifier()], {"homofily": [0]}, "'homophily'.*not 'homofily'"),
        ([FlatClassifier(), "s50"], {"homophily": [0]}, "not 'homophily'"),
        ([FlatClassifier()], {"non_links": "hard"}, "not 'non_links'"),
        ([FlatClassifier()], {"homophily": []}, "homophily is empty"),
        ([FlatClassifier()], {"seed": 1}, "seeds, not seed"),
        ([FlatClassifier()], {"seeds": [1, 1]}, "each seed once"),
        ([FlatClassifier()], {"seeds": 0}, "1 or more"),
        ([FlatClassifier()], {"seeds": [2**32]}, "Each seed"),
        ([FlatClassifier()], {"split": "both"}, "'within', 'across'"),
        ([FlatClassifier()], {"known_labels": 20}, "known_labels must be"),
        ([FlatClassifier()], {"known_links": 2}, "known_links must be"),
        ([FlatClassifier(), nx.path_graph(3)], {}, "from_networkx"),
    ],
)
def test_bad_input_names_its_cause(arguments, settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sweep(*arguments, **settings)


def test_summarise_pairs_by_seed_whatever_the_order_of_rows():
    a, b = np.random.default_rng(0).random((2, 6))
    results = pd.DataFrame({"method": list("aaaaaabbbbbb"), "seed": [*range(6)] * 2, "x": [*a, *b]})
    row = (
        summarise(results.sample(frac=1, random_state=0), baseline="a").set_index("method").loc["b"]
    )
    assert [row.low, row.high] == pytest.approx(stats.ttest_1samp(b, 0).confidence_interval())
    assert [row.gain_low, row.gain_high] == pytest.approx(
        stats.ttest_rel(b, a).confidence_interval()
    )


def test_summarise_refuses_what_it_cannot_pair():
    results = sweep([FlatClassifier(), LinkHeuristic()], n_nodes=[40, 50], seeds=2)
    assert set(summarise(results, "auc")["method"]) == {"LinkHeuristic"}
    with pytest.raises(ValueError, match="share their settings"):
        summarise(results.drop(columns="n_nodes"))
    with pytest.raises(ValueError, match="baseline must be one of 'LinkHeuristic'"):
        summarise(results, "auc", baseline="FlatClassifier")
    with pytest.raises(ValueError, match="metric must be"):
        summarise(results, "score")


def test_every_form_of_a_method_gives_the_same_score():
    class Scaled(GaussianNB):
        pass

    class Chances:
        def fit(self, graph):
            self.model = FlatClassifier(GaussianNB()).fit(graph)

        def predict_proba(self, graph):
            return self.model.predict_proba(graph)

    class Shared:
        def decision_function(self, graph, pairs):
            return (graph.adjacency @ graph.adjacency)[*pairs.T]

    def chances(graph):
        return FlatClassifier(GaussianNB()).fit(graph).predict_proba(graph)

    labels = sweep([GaussianNB(), Scaled(), Chances, chances], n_nodes=80, seeds=1)
    links = [LinkHeuristic("common_neighbours"), Shared(), Shared().decision_function]
    assert labels.accuracy.nunique() == sweep(links, "karate", seeds=1).auc.nunique() == 1


def test_a_graph_without_a_name_is_named_briefly():
    assert sweep(NeighbourVote(), load_dataset("karate"), seeds=1).graph[0] == "34 nodes, 78 links"


def test_a_split_by_time_shows_the_past_alone():
    rng, latest = np.random.default_rng(0), []
    log = Graph.from_links(np.tile(rng.integers(40, size=(50, 2)), (4, 1)), times=range(200))

    def seen_before(graph, pairs):
        latest.append(graph.records.time.max())
        return graph.has_links(pairs)

    assert sweep(seen_before, log, split="time", repeats=True, seeds=1).auc[0] > 0.9
    assert 150 < max(latest) < 165
    with pytest.raises(ValueError, match="no new link"):
        sweep(seen_before, log, split="time", seeds=1)


def test_two_sides_are_also_scored_by_each_users_best_few():
    links = [(user, 20 + film) for user in range(20) for film in range(20) if (user + film) % 2]
    shop = Graph.from_links(links, sides=[0] * 20 + [1] * 20)
    row = sweep(LinkHeuristic("three_step_paths"), shop, top_k=8, seeds=1).iloc[0]
    assert row[["auc", "recall@8", "ndcg@8", "mrr"]].tolist() == pytest.approx([1, 1, 1, 1])
    assert "recall@20" in sweep(LinkHeuristic(), shop, seeds=1)


def test_a_tiny_share_of_labels_is_one_label_and_not_none():
    scores = sweep(lambda graph: graph.known.sum(), "s50", seeds=1, known_labels=[0, 0.001, 0.1])
    assert scores["score"].tolist() == [0, 1, 5]
