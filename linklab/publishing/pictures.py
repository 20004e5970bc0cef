"""Finds what a picture fails to show."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

SLACK = 2  # pixels


def cut_off(figure: Figure) -> list[str]:
    """Each point or bar that lies outside its axes, and each text that leaves the figure.

    An artist that is meant to run off the edge, such as a boundary, says so with `gid="scenery"`.
    """
    faults = []
    for number, axes in enumerate(figure.axes, 1):
        if not axes.get_visible():
            continue
        for artist, points in _drawn(axes):
            frame = (axes if artist.get_clip_on() and artist not in axes.texts else figure).bbox
            points = points[np.isfinite(points).all(axis=1)]
            is_out = (points + SLACK < frame.min) | (points - SLACK > frame.max)
            if is_out.any() and artist.get_gid() != "scenery":
                x, y = axes.transData.inverted().transform(points[is_out.any(axis=1)][0])
                faults.append(f"{artist} leaves panel {number} at ({x:.3g}, {y:.3g}).")
    return faults


def _drawn(axes: Axes) -> Iterator[tuple[Artist, np.ndarray]]:
    """Each visible artist, with the pixels that it must reach."""
    for line in filter(Artist.get_visible, axes.lines):
        points = line.get_transform().transform(np.asarray(line.get_xydata()))
        if len(points) > 1 and line.get_linestyle() != "None" and np.ptp(points[:, 1]) == 0:
            points[:, 0] = axes.bbox.x0  # a level line may run past the sides
        yield line, points
    for dots in filter(Artist.get_visible, axes.collections):
        if isinstance(dots, PathCollection):
            yield dots, dots.get_offset_transform().transform(np.asarray(dots.get_offsets()))
    for patch in filter(Artist.get_visible, axes.patches):
        if isinstance(patch, Rectangle):  # a bar may start below the axis, but must end on it
            yield patch, patch.get_transform().transform([(1, 1)])
        else:
            yield patch, patch.get_window_extent().get_points()
    for text in filter(Artist.get_visible, axes.texts):
        if text.get_text():
            yield text, text.get_window_extent().get_points()
