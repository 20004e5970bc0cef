"""Whether the two ends of a table's links are two kinds of node, such as users and films."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import listing, plain
from helpers.files.columns import PERSON, SAMPLE, THING, named_ends
from helpers.files.sheet import Sheet

SAME_KIND = re.compile(r"friend|follow|contact|peer|parent|child|manager|cit(ed|ing)|ref|other")
ENOUGH = 10  # links; fewer may join two groups by chance


def find_sides(parts: Parts, headings: list[Any], sheet: Sheet) -> Parts:
    """Mark the sides where the headings, the names or `sides=True` show that there are two."""
    keys = [plain(heading) for heading in headings]
    kinds = [PERSON.fullmatch(key) or THING.fullmatch(key) for key in keys]
    stems = [re.sub(r"(?<=.)id$", "", key) for key in keys]
    words = [kind[1] if kind else stem for kind, stem in zip(kinds, stems, strict=True)]
    are_named = not named_ends(headings) and not any(re.search(r"\d|^.?$", w) for w in words)
    if not are_named or words[0] == words[1]:
        words = ["left", "right"]
    if sheet.options.sides is True or {kind.re for kind in kinds if kind} == {PERSON, THING}:
        return set_sides(parts, words, keys)
    if sheet.options.sides != "auto":
        return parts
    for n_rows in (SAMPLE, None):  # the first rows mostly settle it
        sources, targets = (set(end) - {""} for end in parts.links[:n_rows].T)
        if shared := min(sources & targets, default=""):
            break
    else:
        pairs = pd.DataFrame(parts.links[(parts.links != "").all(axis=1)]).drop_duplicates()
        has_hubs = all(pairs[end][pairs[end].duplicated()].nunique() > 1 for end in pairs)
        return set_sides(parts, words, keys) if has_hubs and len(pairs) >= ENOUGH else parts
    are_ids = words[0] != "left" and all(key.endswith("id") for key in keys)
    is_doubtful = are_ids and not any(map(SAME_KIND.search, words))
    if is_doubtful or (not named_ends(headings) and _are_numbered_apart(parts.links)):
        first, second = ("source", "target") if words[0] == "left" else words
        raise Question(
            f"In {sheet.name}, are {first} {shared} and {second} {shared} different nodes?",
            [Reading({"sides": True}, "yes, on two sides"), Reading({"sides": None}, "no")],
        )
    return parts


def _are_numbered_apart(links: np.ndarray) -> bool:
    """Whether the ends' numbers run to different heights, and coincide as often as by chance."""
    is_loop = links[:, 0] == links[:, 1]
    if (
        len(links) < 100
        or not is_loop.any()
        or not re.fullmatch(r"(?:\d{1,9} )++", " ".join([*links.flat, ""]))
    ):
        return False
    low, high = sorted(links.astype(np.int64).max(axis=0))
    return bool(low < 0.8 * high and is_loop.mean() > 0.3 / high)


def set_sides(parts: Parts, words: list[str], headings: list[str] | None = None) -> Parts:
    """Put sources on side 0 and targets on side 1. User 1 is not item 1, so names may change."""
    names = [pd.unique(end[end != ""]) for end in parts.links.T]
    if parts.nodes is not None:  # a survey's table, of those who answered
        names[0] = pd.unique(np.append(parts.nodes.index.to_numpy(), names[0]))
    if not set(names[0]).isdisjoint(names[1]):
        prefixes = np.array([f"{word} " for word in words], dtype=object)
        parts.links = np.where(parts.links == "", "", prefixes + parts.links)
        names = [prefix + side for prefix, side in zip(prefixes, names, strict=True)]
        if parts.nodes is not None:
            parts.nodes = parts.nodes.rename(index=lambda name: prefixes[0] + name)
        parts.prefixes = dict(zip([*words, *(headings or words)], [*prefixes] * 2, strict=True))
        parts.notes.append(f"Both sides use the same ids, so names begin with {listing(words)}.")
    parts.sides = sides_of(*names)
    parts.notes.append("Sources and targets are two sides. If they are not, give sides=None.")
    return parts


def sides_of(first: Any, second: Any) -> pd.Series:
    """0 for each of the first names and 1 for each of the second."""
    index = pd.Index([*first, *second], dtype=object)
    return pd.Series(np.repeat([0, 1], [len(first), len(second)]), index)
