"""A first exercise, to show how they work."""

from linklab.exercises.base import exercise
from linklab.lessons.start_here import inputs

Links = list[tuple[int, int]]


@exercise(
    cases=lambda: [([(0, 1), (1, 2)], 1), ([(0, 1), (0, 2), (0, 3), (2, 3)], 0), ([(0, 1)], 2)],
    draw=inputs.degree,
    hints=["`node in link` says whether a link touches the node.", "`sum` counts each `True`."],
)
def degree(links: Links, node: int) -> int:
    return sum(node in link for link in links)


@degree.mistake("You look only at each link's first end. The node may be at either.")
def _(links: Links, node: int) -> int:
    return sum(first == node for first, _ in links)


@degree.mistake("That counts every link. Count only those that touch `node`.")
def _(links: Links, node: int) -> int:
    return len(links)
