"""What every explorer promises. New explorers are picked up by themselves."""

import random
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from helpers import Graph, LinkHeuristic, NeighbourVote, generate, load_dataset
from helpers.explorers import Choice, Nodes
from helpers.labels.base import NodeClassifier
from helpers.links.base import LinkPredictor
from helpers.plots import Cells, Network
from helpers.plots.targets import targets
from linklab.lessons import all_explorers
from linklab.publishing.pictures import cut_off

EXPLORERS = all_explorers()
every_explorer = pytest.mark.parametrize("name", sorted(EXPLORERS))


def explorers_with(attribute):
    names = [name for name, kind in EXPLORERS.items() if getattr(kind, attribute)]
    return pytest.mark.parametrize("name", sorted(names))


def stops(control):
    """Every item of a menu, or both ends of a slider."""
    options = list(control.options)
    is_menu = isinstance(control, Choice) and isinstance(control.value, str)
    return options if is_menu else [options[0], options[-1]]


def move(explorer, **settings):
    """Change the settings, and return the picture after checking that there is one."""
    explorer.set(**settings)
    assert not explorer.error, f"{explorer.code}: {explorer.error}"
    assert explorer.numbers, f"{explorer.code} gives no key numbers"
    assert cut_off(explorer.figure) == [], explorer.code
    for target in targets(explorer.figure):
        for item in target.spots()[0][[0, -1] if len(target.spots()[0]) else []].tolist():
            assert target.describe(tuple(item) if isinstance(item, list) else item)
    png = bytes(explorer.image.value)
    assert (np.asarray(Image.open(BytesIO(png)).convert("L")) < 240).mean() > 0.01, explorer.code
    return png


def corners(explorer):
    """All low, all high, and some mixtures of the two."""
    ends, rng = {k: stops(v) for k, v in explorer.controls.items()}, random.Random(0)
    picks = [lambda values: values[0], lambda values: values[-1], *[rng.choice] * 8]
    found = {tuple((k, pick(v)) for k, v in ends.items()): None for pick in picks}
    return [dict(corner) for corner in found]


@every_explorer
def test_each_control_redraws_at_both_ends_and_in_combination(name):
    explorer = EXPLORERS[name]()
    opening, first_picture = dict(explorer.settings), move(explorer)
    for corner in corners(explorer):
        move(explorer, **corner)

    knobs = {key: stops(control) for key, control in explorer.controls.items()} | {"seed": [0, 1]}
    for key, values in knobs.items():
        changes = (
            len({move(explorer, **opening | start | {key: value}) for value in values}) > 1
            for start in [{}, *corners(explorer)]
        )
        assert any(changes), f"{key} never changes the picture"

    explorer.reset.click()
    assert explorer.settings == opening
    assert bytes(explorer.image.value) == first_picture, "The picture depends on earlier moves"


@every_explorer
def test_nodes_keep_still_and_artists_do_not_pile_up(name):
    explorer = EXPLORERS[name]()
    networks = [part for part in vars(explorer).values() if isinstance(part, Network)]
    networks = [n for n in networks if n is not getattr(explorer, "embedded", None)]  # it must move
    for key, control in explorer.controls.items():
        if isinstance(control.value, str):  # a menu may choose another graph
            continue
        before, n_artists = [network.positions for network in networks], count_artists(explorer)
        move(explorer, **{key: next(v for v in stops(control) if v != control.value)})
        for network, positions in zip(networks, before, strict=True):
            if len(network.positions) == len(positions):
                assert np.allclose(network.positions, positions), f"{key} moves the nodes"
        explorer.reset.click()
        assert count_artists(explorer) == n_artists


def count_artists(explorer):
    return sum(len(axes.get_children()) for axes in explorer.figure.axes)


@every_explorer
def test_is_described_and_its_line_of_code_reopens_it(name):
    explorer = EXPLORERS[name]()
    assert len(explorer.alt) > 40
    assert explorer.plugins, "A student must be able to put in something of their own"
    assert explorer.height <= 4.3 and len(explorer.controls) <= 7, "Too tall for a small window"
    assert {explorer.main, explorer.play or explorer.main} <= set(explorer.controls)
    for control in explorer.controls.values():
        assert control.replaced_by in ["", *explorer.settings]
        assert 0 < len(control.label) <= 26
        assert control.value in control.options, f"{control.label} opens between two stops"
    move(explorer, seed=1, **corners(explorer)[-1])
    reopened = eval(explorer.code, {name: type(explorer)})
    assert repr(reopened) == repr(explorer)


def act(explorer, kind, pixel):
    """Point or click at a pixel, as the page would, and return the tip."""
    x, y = pixel / explorer.figure.bbox.size
    return explorer.handle(kind, x, 1 - y)


@every_explorer
def test_every_node_and_cell_answers_with_its_sum(name):
    explorer = EXPLORERS[name]()
    move(explorer, **corners(explorer)[1])
    for axes in explorer.figure.axes:
        assert not axes.images or hasattr(axes, "target"), "Wrap each matrix in Cells"
    for target in targets(explorer.figure):
        assert not isinstance(target, Network | Cells) or target.explain, "Give update an explain"
        pixels = target.spots()[1]
        for pixel in pixels[:: len(pixels) // 12 + 1]:
            tip = act(explorer, "point", pixel)
            assert tip and "Error: " not in tip and "np." not in tip, tip
            assert explorer.pointer.target is target


def click_on(explorer, edit, start):
    """Click a node, or two, or a cell."""
    found = targets(explorer.figure)
    target = next((target for target in found if isinstance(target, Network)), None)
    target = target or next(t for t in found if not isinstance(t, Cells) or t.row == t.column)
    pixels = target.spots()[1]
    is_one = isinstance(edit, Nodes) or isinstance(target, Cells)
    for place in [start] if is_one else [start, start + len(pixels) // 2]:
        act(explorer, "click", pixels[place % len(pixels)])


@explorers_with("clicks")
def test_clicks_change_the_picture_and_are_kept_by_the_line_of_code(name):
    explorer = EXPLORERS[name]()
    opening, first_picture = dict(explorer.settings), move(explorer)
    for key, edit in explorer.clicks.items():
        explorer.tool.value, before = key, move(explorer)
        for start in (1, 2):
            click_on(explorer, edit, start)
        assert f"{key}=[" in explorer.code
        assert move(explorer) != before, f"{key} does not show"
    reopened = eval(explorer.code, {name: type(explorer)})
    assert (repr(reopened), move(reopened)) == (repr(explorer), move(explorer))
    move(explorer, **corners(explorer)[1])
    explorer.reset.click()
    assert (explorer.settings, move(explorer)) == (opening, first_picture)


def awkward_graph():
    """Three classes, some labels unknown, a lone node, and names that look like markup."""
    graph = generate(n_nodes=40, n_classes=3, density=0.2)
    return Graph.from_links(
        graph.links[graph.links.min(axis=1) > 0],
        attributes=graph.attributes,
        labels=np.where(np.arange(40) % 7 == 1, -1, graph.labels),
        node_names=[f"<b>${node}$" for node in range(40)],
        class_names=[r"$\nonsense$", "<i>", "a class with a very long name indeed, " * 2],
    )


@explorers_with("data")
def test_takes_any_graph(name):
    explorer = EXPLORERS[name]()
    usual, first_picture = explorer.graph, move(explorer)
    graphs = ["cora", awkward_graph()]
    if usual and (usual.sides is not None or usual.has_times):  # it needs what those two lack
        graphs = [load_dataset(explorer.data.default)]
    for graph in graphs:
        move(explorer, graph=graph)
        assert explorer.is_own("graph") and "graph=" in explorer.code
        for corner in corners(explorer)[:2]:
            move(explorer, **corner)
        for key, edit in explorer.clicks.items():
            explorer.tool.value = key
            click_on(explorer, edit, 1)
            move(explorer)
    explorer.reset.click()
    assert move(explorer) == first_picture


class PlainClassifier:
    def fit(self, graph):
        self.model = NeighbourVote().fit(graph)

    def predict_proba(self, graph):
        return self.model.predict_proba(graph)


def classify(graph, train):
    return NeighbourVote().fit(train).predict_proba(graph)


class PlainPredictor:
    def decision_function(self, graph, pairs):
        return predict(graph, pairs)


def predict(graph, pairs):
    return LinkHeuristic("attribute_cosine").fit(graph).decision_function(graph, pairs)


def own_methods(keyword, default):
    """One method as ours, as a function and as a plain class, if the plug-in takes a method."""
    if keyword == "classifier" or isinstance(default, NodeClassifier):
        return [NeighbourVote(), classify, PlainClassifier()]
    if keyword.endswith("predictor") or isinstance(default, LinkPredictor):
        return [LinkHeuristic("attribute_cosine"), predict, PlainPredictor()]
    return []


@pytest.mark.parametrize(
    ("name", "keyword"),
    [
        (name, keyword)
        for name, kind in sorted(EXPLORERS.items())
        for keyword, default in kind.plugins.items()
        if own_methods(keyword, default)
    ],
)
def test_takes_a_method_in_any_form(name, keyword):
    ours, function, plain = own_methods(keyword, EXPLORERS[name].plugins[keyword])
    explorer = EXPLORERS[name](**{keyword: ours})
    move(explorer)
    assert move(explorer, **{keyword: function}) == move(explorer, **{keyword: plain})
    for key, control in explorer.controls.items():
        assert explorer.widgets[key].disabled == (control.replaced_by == keyword)
