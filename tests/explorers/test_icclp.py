import numpy as np

from helpers import LinkHeuristic, NeighbourVote
from linklab.lessons.icclp.alternation import on_school
from linklab.lessons.icclp.explorers import ICCLPExplorer, VariationsExplorer


def test_each_step_shows_its_own_frame_and_nothing_later():
    explorer, run = ICCLPExplorer(seed=3), on_school(3)
    for step in range(1, 5):
        explorer.set(step=step)
        frame = run.frames[step]
        n_crosses = len(explorer.network.parts["cross"].get_xdata())
        assert n_crosses == np.sum(frame.guesses != run.truth.labels)
        assert np.isclose(explorer.numbers["accuracy"], 1 - n_crosses / frame.n_nodes)
        assert explorer.numbers["predicted links"] == frame.n_links
        shown = [np.isfinite(curves.lines[0].get_ydata()).sum() for curves in explorer.curves]
        assert shown == [(step + 1) // 2, step // 2]


def test_nodes_stay_still_under_every_slider():
    explorer = ICCLPExplorer()
    before = explorer.network.positions.copy()
    explorer.set(step=8, homophily=0.2, class_noise=0.9, link_noise=0.2, density=0.04)
    assert np.array_equal(explorer.network.positions, before)
    assert explorer.network.axes.get_title("left") == "Stopped: converged"


def test_other_models_plug_in():
    usual = ICCLPExplorer(step=3).numbers
    for plugin in [
        {"link_predictor": LinkHeuristic("attribute_cosine")},
        {"classifier": NeighbourVote()},
    ]:
        explorer = ICCLPExplorer(step=3, **plugin)
        assert not explorer.error and explorer.numbers != usual


def test_variations_open_on_the_papers_version_and_leave_its_curve_alone():
    explorer = VariationsExplorer()
    paper, yours = explorer.curves[1].lines[:2]
    opening = paper.get_ydata().copy()
    assert np.array_equal(yours.get_ydata(), opening)
    explorer.set(confidence=1)
    assert explorer.numbers["your predicted links"] == 0
    assert np.array_equal(paper.get_ydata(), opening)
