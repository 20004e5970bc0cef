import pytest

from helpers.plots import new_figure
from linklab.publishing.pictures import cut_off


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, y, **look: axes.plot([0.5], [y], **look),
        lambda axes, y, **look: axes.scatter([0.5], [y], **look),
        lambda axes, y, **look: axes.bar(0.5, y, 0.1, **look),
        lambda axes, y, **look: axes.stairs([y], [0.2, 0.4], **look),
        lambda axes, y, **look: axes.text(0.5, y, "a label", **look),
    ],
    ids=["line", "dots", "bar", "histogram", "text"],
)
def test_finds_what_lies_outside_unless_it_is_scenery(draw):
    figure = new_figure()
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1))
    draw(axes, 0.9)
    draw(axes, 1.5, gid="scenery")
    assert cut_off(figure) == []
    draw(axes, 1.5)
    assert len(cut_off(figure)) == 1
