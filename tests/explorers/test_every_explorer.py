"""What every explorer promises. New explorers are picked up by themselves."""

import random
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from helpers.explorers.base import Choice
from helpers.plots import Network
from linklab.lessons import all_explorers

EXPLORERS = all_explorers()
every_explorer = pytest.mark.parametrize("name", sorted(EXPLORERS))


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
    for control in explorer.controls.values():
        assert 0 < len(control.label) <= 26
        assert control.value in control.options, f"{control.label} opens between two stops"
    move(explorer, seed=1, **corners(explorer)[-1])
    reopened = eval(explorer.code, {name: type(explorer)})
    assert repr(reopened) == repr(explorer)
