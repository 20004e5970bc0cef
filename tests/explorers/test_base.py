from threading import Event, Thread
from unittest.mock import Mock

import numpy as np
import pytest
from ipykernel.kernelbase import Kernel

from helpers.explorers import Choice, Explorer, Slider
from helpers.plots import ScoreBars


class Toy(Explorer):
    alt = "One bar."
    height = 1.5
    controls = {
        "x": Slider("Length", 0, 1, 0.5, step=0.1),
        "n": Slider("Count", 0, 9, 1, step=1),
        "way": Choice("Way", ["up", "down"], "up"),
    }
    plugins = {"measure": abs}

    def build(self, figure):
        self.bars, self.drawn = ScoreBars(figure.subplots(), ["x"], "length"), []

    def draw(self, x, n, way, measure, seed):
        self.drawn.append(x)
        self.bars.update([score := measure(x)])
        return {"score": score}


def test_controls_buttons_and_the_line_of_code_agree():
    toy = Toy(x=np.float64(0.2))
    toy.widgets["x"].value = 0.1 + 0.2
    toy.widgets["way"].value = "down"
    toy.new_seed.click()
    assert repr(toy) == "Toy(x=0.3, n=1, way='down', seed=1)\nscore: 0.30"
    toy.drawn.clear()
    toy.reset.click()
    assert (toy.code, toy.widgets["way"].value) == ("Toy(x=0.2, n=1, way='up', seed=0)", "up")
    assert toy.drawn == [0.2], "A reset draws once"


def test_a_move_in_the_browser_is_never_sent_back(monkeypatch):
    """A value sent back, even a rounded one, would pull the handle out of a drag."""
    toy, sent = Toy(), []
    monkeypatch.setattr(toy.widgets["x"], "send_state", lambda key: sent.append(key))
    # ipywidgets 7 sends nothing without a kernel.
    monkeypatch.setattr(toy.widgets["x"].comm, "kernel", Mock(Kernel), raising=False)
    for value in [0.1 + 0.2, 0.3, 0.7 + 0.1]:
        toy.widgets["x"].set_state({"value": value})
    assert (toy.drawn, sent) == ([0.5, 0.3, 0.8], [])
    toy.reset.click()
    assert sent == ["value"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"x": 2}, "x must be a number from 0 to 1"),
        ({"x": np.nan}, "x must be a number"),
        ({"x": "0.5"}, "x must be a number"),
        ({"n": 1.5}, "n must be a whole number"),
        ({"way": "left"}, "way must be one of"),
        ({"seed": -1}, "seed"),
        ({"y": 1}, "Choose from: x, n, way, seed, measure"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(settings, message):
    toy = Toy()
    with pytest.raises((TypeError, ValueError), match=message):
        toy.set(**{"n": 5} | settings)
    assert toy.settings["n"] == 1


def test_a_students_function_goes_in_with_one_keyword():
    def halve(x):
        return x / 2

    toy = Toy(measure=halve)
    assert toy.numbers == {"score": 0.25}
    assert toy.code.endswith("measure=halve)")


@pytest.mark.parametrize("blank", [lambda x: ..., lambda x: x * ..., lambda x: (..., ...)])
def test_a_blank_exercise_gives_way_to_the_default(blank):
    toy = Toy(measure=blank)
    assert (toy.numbers, toy.error) == ({"score": 0.5}, "")
    assert "still blank" in toy.note


def test_an_error_is_shown_and_clears_when_its_cause_does():
    toy = Toy(measure=lambda x: 0.1 / x)
    toy.widgets["x"].value = 0
    assert "ZeroDivisionError" in repr(toy)
    toy.widgets["x"].value = 1
    assert (toy.numbers, toy.error) == ({"score": 0.1}, "")


def test_an_error_in_rendering_is_shown_too():
    toy = Toy()
    toy.bars.texts[0].axes.set_title(r"$\nonsense$")
    toy.widgets["x"].value = 0
    assert toy.error.startswith("ValueError")


def test_moves_made_during_a_drawing_merge_into_the_last():
    started, finish = Event(), Event()

    def slow(x):
        if x == 0.1:
            started.set()
            finish.wait(60)
        return x

    toy = Toy(measure=slow)
    first = Thread(target=toy.set, kwargs={"x": 0.1})
    first.start()
    started.wait(60)
    for x in [0.2, 0.3, 0.4]:
        toy.set(x=x)
    finish.set()
    first.join()
    assert toy.drawn == [0.5, 0.1, 0.4]


def test_only_the_blank_one_of_two_plugins_gives_way():
    class Two(Toy):
        plugins = {"measure": abs, "scale": abs}

        def draw(self, x, n, way, measure, scale, seed):
            return {"score": scale(measure(x))}

    assert Two(measure=lambda x: ..., scale=lambda x: 2 * x).numbers == {"score": 1}


def test_a_function_cannot_alter_the_explorers_arrays():
    class Keeper(Toy):
        values = np.ones(2)

        def draw(self, x, n, way, measure, seed):
            return {"inside": measure(self.values), "after": self.values.sum()}

    assert Keeper(measure=lambda v: np.add(v, 1, out=v).sum()).numbers == {"inside": 4, "after": 2}


def test_a_list_arrives_as_an_array():
    class Doubler(Toy):
        def draw(self, x, n, way, measure, seed):
            return {"length": len(2 * measure(x))}

    assert Doubler(measure=lambda x: [x]).numbers == {"length": 1}


def test_a_control_that_a_plugin_replaces_is_disabled_and_left_out_of_the_code():
    class Replaceable(Toy):
        controls = Toy.controls | {"way": Choice("Way", ["up", "down"], "up", "measure")}

    toy = Replaceable(measure=round)
    assert toy.widgets["way"].disabled
    assert toy.code == "Replaceable(x=0.5, n=1, seed=0, measure=round)"
    toy.set(measure=abs)
    assert not toy.widgets["way"].disabled


def test_play_steps_to_the_end_can_be_paused_and_starts_over():
    class Stepper(Toy):
        play = "n"

    toy, seen = Stepper(n=6), []
    assert toy.main == "x"
    for event in ["click", "step", "click", "step", "click", "step", "click", "step"]:
        toy.play_button.click() if event == "click" else toy.handle("step")
        seen.append((toy.settings["n"], toy.play_button.description == "Pause"))
    playing = [True, True, False, False, False, False, True, True]
    assert seen == list(zip([7, 8, 8, 8, 9, 9, 0, 1], playing, strict=True))
    toy.reset.click()
    toy.handle("step")
    assert toy.settings["n"] == 6


def test_a_notebook_gets_a_widget_a_picture_with_alt_text_and_the_numbers():
    data, metadata = Toy()._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert data["image/png"].startswith(b"\x89PNG")
    assert metadata["image/png"]["alt"] == "One bar."
    assert data["text/plain"].endswith("score: 0.50")
