"""The node columns that are no attributes: labels, names, sides, and what programs add."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.pairs import distinct_pairs
from helpers.core.tables.parts import Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import GAPS, as_text, in_order, listing, one_spelling, plain, several

DISPLAY = ["label", "name", "displayname", "fullname", "sharedname", "title"]  # the likeliest first
DRAWING = re.compile(
    r"[xyzrgb]|[vf][xy]|(x|y)position|size|(fill|border|label(fill)?)?colou?r|shape(type)?|pid|suid"
    r"|selected|timeset|opacity|alpha|imagefile|visibility|labelposition|tooltip|layoutorder|locked"
    r"|polar(r|angle)|dynamicfilter|addyourowncolumnshere"
)
SIGNATURES = [  # headings that only a drawing program writes together
    *({"x", "y", mark} for mark in ("size", "r", "color", "colour", "shapetype", "label", "vx")),
    *({"id", "label", mark} for mark in ("color", "colour")),
    *({mark} for mark in ("suid", "sharedname", "timeset", "dynamicfilter", "xposition")),
]
MEASURE = re.compile(  # as Gephi, Cytoscape, NodeXL and scripts name what they compute from links
    r".*centrality|betweenn?ess|pageranks?|(weighted(in|out)?|in|out)degree|modularityclass"
    r"|(clustering|topological)coefficient|componentnumber|strongcompnum|statinfclass|radiality"
    r"|averageshortestpathlength|neighborhoodconnectivity|numberof(un)?directededges|issinglenode"
)
MAYBE = {"degree", "clustering", "triangles", "eccentricity", "authority", "hub", "stress"}
COLOUR = re.compile(r"(?i)#[\da-f]{6}([\da-f]{2})?|rgba?\(.*\)")


def read_labels(column: pd.Series, unknown: Any) -> tuple[np.ndarray, list[str], list[str]]:
    """Each node's class number or -1, the classes' names, and notes on doubtful ones."""
    typed = [as_text(cell) for cell in column]
    cells = one_spelling(typed)
    counts = Counter(filter(None, cells))
    markers = _markers(counts, column.name) if unknown is None else several(unknown)
    folded = {as_text(marker).lower() for marker in markers}
    gaps = [name for name in counts if name.lower() in folded]
    classes = in_order(counts.keys() - gaps)
    labels = pd.Index(classes, dtype=object).get_indexer(pd.Index(cells, dtype=object))
    n_fractions = sum(bool(re.fullmatch(r"-?\d*[.,]\d*[1-9]\d*", name)) for name in classes)
    if n_fractions > max(20, np.count_nonzero(labels >= 0) / 2):
        raise ValueError(
            f"Column {column.name!r} holds measurements ({listing(classes, 3)}), and only classes "
            "can be predicted. Cut it into bands, as pandas.qcut does, or choose another label."
        )
    lower = Counter(name.lower() for name in classes)
    doubts = {
        "Labels merged with another letter case": sorted(set(typed) - set(cells)),
        "Labels kept apart, though only letter case differs": [
            name for name in classes if lower[name.lower()] > 1
        ],
        "Labels read as unknown": gaps,
        "Unless given as unknown=, read as a class": [
            name for name in classes if name.lower() in ("unknown", "missing", "-", ".", "-1")
        ],
    }
    notes = [f"{what}: {listing(names)}." for what, names in doubts.items() if names]
    return labels, classes, notes


def _markers(counts: Counter[str], heading: Any) -> list[str]:
    """The labels that stand for no label."""
    markers = [name for name in counts if name.lower() in GAPS]
    classes = counts.keys() - markers
    for minus_one in classes & {"-1", "-1.0"}:  # beside 1 alone, it is one of two classes
        others = classes - {minus_one}
        if all(re.fullmatch(r"\d+(\.0)?", name) for name in others) and others - {"1", "1.0"}:
            markers.append(minus_one)
    codes = sorted(n for n in classes if re.fullmatch(r"(?!YES|NO$|TRUE)[A-Z]{2,4}", n))
    if "NA" in markers and 2 * len(codes) > len(classes):
        rest = [marker for marker in markers if marker != "NA"]
        raise Question(
            f"In column {heading!r}, is NA a gap, or a code like {listing(codes, 3)}?",
            [
                Reading({"unknown": markers}, f"a gap: {len(classes)} classes"),
                Reading({"unknown": rest}, f"a class of {counts['NA']:,} nodes, one more"),
            ],
        )
    return markers


def display_column(nodes: pd.DataFrame) -> Any:
    """The heading of the names to show beside the ids, or None."""
    headings = [h for wanted in DISPLAY for h in nodes if plain(h) == wanted]
    for heading in headings:
        named = [(as_text(id_), as_text(cell)) for id_, cell in nodes[heading].items()]
        names = [name for _, name in named if name]
        if 2 * len(set(names)) > len(names) and any(name not in ("", id_) for id_, name in named):
            return heading
    return None


def drawing_columns(nodes: pd.DataFrame) -> list[Any]:
    """Position, size, colour and a program's own ids. Colour often gives the label away."""
    headings = {*map(plain, nodes), plain(nodes.index.name)}
    is_drawn = any(signature <= headings for signature in SIGNATURES)
    return [
        heading
        for heading, column in nodes.items()
        if (is_drawn and DRAWING.fullmatch(plain(heading)))
        or (nodes.attrs.get("is_graph_file") and plain(heading) in ("color", "colour"))
        or COLOUR.fullmatch(next(filter(None, map(as_text, column)), ""))
    ]


def measure_columns(nodes: pd.DataFrame, links: np.ndarray) -> list[Any]:
    """What a program computed from the links, and so would give held-out links away.

    A degree may be a diploma, and stress a survey's. So those need numbers, and a further sign.
    """
    found = [heading for heading in nodes if MEASURE.fullmatch(plain(heading))]
    values = {h: pd.to_numeric(nodes[h], errors="coerce") for h in nodes if plain(h) in MAYBE}
    doubtful = [heading for heading in values if values[heading].notna().any()]
    if found or not doubtful:
        return found + doubtful
    pairs = [links, distinct_pairs(links, len(nodes))]  # repeats may count or not
    degrees = [np.bincount(ends.ravel(), minlength=len(nodes)) for ends in pairs]
    return [h for h in doubtful if any((values[h] == counts).all() for counts in degrees)]


def side_column(nodes: pd.DataFrame, links: np.ndarray) -> Any:
    """The heading under which NetworkX, igraph or a person marks two sides, or None."""
    for heading in nodes:
        if re.fullmatch(r"bipartite|side|(node)?(type|mode|kind)", plain(heading)) and len(links):
            codes, values = pd.factorize(nodes[heading].map(as_text))
            if len(values) == 2 and all(values) and np.diff(codes[links]).all():
                return heading
    return None


def drop_guesses(parts: Parts, nodes: pd.DataFrame) -> pd.DataFrame:
    """Undo what `result.save` added, so that a guess is never read back as a fact."""
    if (is_guess := _flags(parts.columns, "predicted", "score")) is not None:
        parts.columns = parts.columns.drop(columns=["predicted", "score"])
        parts.keep(~is_guess)
        parts.notes.append(f"Predicted links are left out: {is_guess.sum():,}.")
    for flag, label, marks_guess in [("predicted", "class", True), ("known", "label", False)]:
        if (flags := _flags(nodes, flag, "confidence", label)) is not None:
            added = [
                h for h in nodes if re.fullmatch(r"confidence|predicted_class|p\(.*\)", str(h))
            ]
            nodes = nodes.drop(columns=[flag, *added])
            if label in nodes:
                nodes[label] = nodes[label].mask(flags == marks_guess)
            parts.notes.append(f"Predicted labels are left out: {sum(flags == marks_guess):,}.")
    return nodes


def _flags(table: pd.DataFrame, heading: str, *companions: str) -> np.ndarray | None:
    """A column of true and false, if it stands beside one of its companions."""
    if heading not in table or not any(companion in table for companion in companions):
        return None
    cells = table[heading].map(as_text).str.lower() if len(table) else table[heading]
    is_ours = cells.isin(["true", "false", ""]).all() and (
        "confidence" in table or heading != "known"
    )
    return (cells == "true").to_numpy() if is_ours else None
