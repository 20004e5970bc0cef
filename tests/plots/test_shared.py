import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist

from helpers import Graph, load_dataset
from helpers.plots import Curves, Network, ScoreBars, layout, new_figure, show, sunflower
from helpers.plots.frames import Frames
from helpers.plots.style import pixels, to_png
from linklab.publishing.pictures import cut_off


def test_a_blitted_frame_matches_a_fresh_drawing_even_after_the_axes_change():
    def scene(y):
        figure = new_figure(2, 3)
        figure.set_layout_engine("none")
        curves = Curves(figure.subplots(), ["a"], "x", "y")
        curves.update([0, 1], [y])
        return figure, curves

    figure, curves = scene([0, 1])
    frames = Frames(figure)
    frames.next()
    for y in [[1, 0], [5, 90]]:
        curves.update([0, 1], [y])
        fresh = scene(y)[0]
        fresh.canvas.draw()
        assert np.abs(frames.next().astype(int) - pixels(fresh)).mean() < 0.05


def test_a_transparent_cell_does_not_show_an_earlier_image():
    figure = new_figure(1, 1)
    figure.set_layout_engine("none")
    image, frames = figure.add_axes((0, 0, 1, 1)).imshow([[1.0]]), Frames(figure)
    assert frames.next()[60, 60, :3].tolist() != [255] * 3
    image.set_data([[np.nan]])
    assert frames.next()[60, 60, :3].tolist() == [255] * 3


def test_users_text_stays_text(monkeypatch):
    name, figure, shown = r"$\nonsense$ <b>", new_figure(), []
    monkeypatch.setattr("helpers.plots.style.display", lambda data, **_: shown.append(data))
    first, second, third = figure.subplots(1, 3)
    Network(first, [name], name, ring=name).update([[0, 0]], [0], names=[name])
    ScoreBars(second, [name], name, title=name).update([np.nan])
    Curves(third, [name], name, name).update([0, 1], [0.5])
    show(figure, name)  # drawing would raise if any of these were read as a formula
    assert "&lt;b&gt;" in shown[1]["text/html"]


def test_pillow_reads_back_the_pixels_that_were_encoded():
    rgba = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)
    Image.open(BytesIO(to_png(rgba, 1))).verify()
    assert np.array_equal(Image.open(BytesIO(to_png(rgba, 1))), rgba)


def test_no_two_classes_look_alike():
    classes = Network(new_figure().subplots(), range(20)).classes
    assert len({(dots.get_marker(), dots.get_markerfacecolor()) for dots in classes}) == 20
    assert len({dots.get_marker() for dots in classes[:8]}) == 8


def test_layout_is_repeatable_and_keeps_nodes_apart():
    pupils = load_dataset("s50")
    assert np.array_equal(layout(pupils), layout(pupils))
    assert pdist(layout(pupils)).min() > 0.05


@pytest.mark.parametrize("n_nodes", [1, 2, 9])
def test_a_graph_without_links_has_a_layout(n_nodes):
    places = layout(Graph.from_links([], n_nodes))
    assert places.shape == (n_nodes, 2) and np.isfinite(places).all()


def test_drawing_leaves_the_users_rcparams_alone_and_keeps_the_look():
    code = (
        "import matplotlib as m; before = m.rcParams.copy(); from helpers.plots import new_figure\n"
        "axes = new_figure().subplots(); axes.set(title='t'); axes.figure.canvas.draw()\n"
        "print(dict.__eq__(m.rcParams, before), end=' ')\n"
        "print(axes.get_title('left'), axes.spines.top.get_visible())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True t False\n"


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_axes_widen_for_any_value_and_go_back(scale):
    figure = new_figure()
    left, right = figure.subplots(1, 2)
    bars = ScoreBars(left, ["a", "b"], "AUC", limits=(0.5, 1))
    curves = Curves(right, ["a", "level"], "x", "y", ["level"])
    right.set(yscale=scale, xlim=(0, 1), ylim=(0.5, 1))
    frames, pictures = Frames(figure), []
    for low, high in [(0.6, 0.9), (0.4, 20.5), (0.01, 1.01), (0.6, 0.9)]:
        bars.update([low, high])
        curves.update([0, high], [[0.7, high], low])
        pictures.append(frames.next().copy())
        assert cut_off(figure) == []
        assert [bar.get_x() + bar.get_width() for bar in bars.bars] == pytest.approx([low, high])
    assert np.array_equal(pictures[0], pictures[-1])


def test_a_single_number_is_a_line_from_side_to_side():
    curves = Curves(new_figure().subplots(), ["chance"], "x", "y", ["chance"], xlim=(5, 9))
    curves.update([6], [0.5])
    line = curves.lines[0]
    ends = line.get_transform().transform(line.get_xydata())
    assert np.allclose(curves.axes.transData.inverted().transform(ends), [[5, 0.5], [9, 0.5]])


@pytest.mark.parametrize("n_groups", [1, 2, 3, 7])
def test_a_sunflower_keeps_groups_apart_and_nodes_evenly_spaced(n_groups):
    groups = np.arange(30 * n_groups) % n_groups * 5
    distances, is_within = pdist(sunflower(groups)), pdist(groups[:, None]) == 0
    assert distances[is_within].min() > 0.25 and distances[is_within].max() < 2
    assert distances[~is_within].min(initial=1) > 0.4
