import numpy as np
import pytest

from helpers import EASE, Graph


def plain_ease(x, penalty):
    """A ridge regression for each item, on all the other items."""
    b = np.zeros((x.shape[1],) * 2)
    for item in range(x.shape[1]):
        others = np.delete(x, item, axis=1)
        gram = others.T @ others + penalty * np.eye(others.shape[1])
        b[np.arange(len(b)) != item, item] = np.linalg.solve(gram, others.T @ x[:, item])
    return x @ b


@pytest.mark.parametrize("weights", ["none", "raw"])
@pytest.mark.parametrize("shape", [(12, 7), (7, 12)])
def test_it_agrees_with_a_regression_for_each_item(shape, weights):
    stars = np.random.default_rng(0).integers(-4, 6, size=shape).clip(0)
    users, items = np.arange(shape[0]), shape[0] + np.arange(shape[1])
    links = np.argwhere(stars) + [0, shape[0]]
    graph = Graph.from_links(links, weights=stars[stars > 0], sides=np.repeat([0, 1], shape))
    x = stars / stars[stars > 0].mean() if weights == "raw" else np.sign(stars)
    score, expected = EASE(3, weights).fit(graph).scorer(graph), plain_ease(x, 3)
    np.testing.assert_allclose(score(users[:, None], items), expected, atol=1e-10)
    np.testing.assert_allclose(score(items[:, None], users), expected.T, atol=1e-10)
    np.testing.assert_allclose(score(links[:, 1], links[:, 0]), expected[stars > 0], atol=1e-10)
    assert not score(users[:, None], users).any()


@pytest.mark.parametrize("directed", [False, True])
def test_without_sides_every_node_is_a_user_and_an_item(directed):
    graph = Graph.from_links(np.random.default_rng(0).integers(9, size=(25, 2)), directed=directed)
    expected = plain_ease(graph.weighted("none", directed=True).toarray(), 2)
    scores = EASE(2).fit(graph).scorer(graph)(np.arange(9)[:, None], np.arange(9))
    np.testing.assert_allclose(
        scores, expected if directed else (expected + expected.T) / 2, atol=1e-10
    )


def test_a_graph_too_large_to_invert_is_refused():
    with pytest.raises(ValueError, match="StackedLinkPredictor"):
        EASE().fit(Graph.from_links([(0, 1)], 20_000))
