"""Axes that keep still, yet let no value fall outside the picture."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike


def widened(limits: Any, values: ArrayLike) -> tuple[float, float]:
    """Limits that hold the values. They grow by quarters, so that they seldom need redrawing.

    >>> widened((0, 1), [0.5, 1.1, np.nan])
    (0.0, 1.25)
    """
    (first, last), values = limits, np.asarray(values, float)
    quarter = (last - first) / 4
    steps = ((values[np.isfinite(values)] - first) / quarter).round(6)
    before, after = np.floor(steps.min(initial=0)), np.ceil(steps.max(initial=4)) - 4
    return float(first + before * quarter), float(last + after * quarter)


def make_room(axes: Axes, x: ArrayLike = (), y: ArrayLike = ()) -> None:
    """Widen fixed limits to hold these values. They go back once the values allow it."""
    for name, values in {"x": x, "y": y}.items():
        if getattr(axes, f"get_autoscale{name}_on")() or not np.size(values):
            continue
        axis, now = getattr(axes, f"{name}axis"), getattr(axes, f"get_{name}lim")()
        usual, last = getattr(axis, "usual_and_last_limits", (now, now))
        usual = usual if now == last else now  # somebody has set new limits since
        scale, values = axis.get_transform(), np.ravel(values).astype(float)
        values = values[values > 0] if axis.get_scale() == "log" else values
        scaled = tuple(scale.transform(usual))
        wide = widened(scaled, scale.transform(values))
        limits = usual if wide == scaled else scale.inverted().transform(wide)
        axis.usual_and_last_limits = usual, getattr(axes, f"set_{name}lim")(*limits)
