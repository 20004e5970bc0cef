"""What headings mean, and which columns of a table hold the names of nodes."""

import re
from collections import defaultdict
from itertools import combinations
from typing import Any

import pandas as pd

from helpers.core.tables.attributes import IDENTIFIER
from helpers.core.tables.link_columns import TIME, UNNAMED, WEIGHTS
from helpers.core.tables.text import plain

ENDS = [("source", "target"), ("from", "to"), ("src", "dst"), ("start", "end"), ("ego", "alter")]
ENDS += [("sender", "receiver"), ("citing", "cited"), ("origin", "destination"), ("src", "dest")]
ENDS += [("source", "destination"), ("sender", "recipient"), ("follower", "followee")]
ENDS += [("caller", "callee"), ("nominator", "nominee")]
ENDS += [(end + "[1a]", end + "[2b]") for end in ("(node|vertex|id)", "(protein|gene|interactor)")]
NO_END = re.compile(r"|unnamed\d+|index|(edge|link)?(id|type|label)")
PERSON = re.compile(
    r"(user|customer|client|student|pupil|author|actor|reader|member|person|reviewer|patient)"
    r"(id|name)?"
)
THING = re.compile(
    r"(item|product|movie|film|book|song|track|artist|album|game|anime|course|paper|group|club"
    r"|event|business|isbn|asin)(id|name|title)?"
)
HEADING = re.compile(
    r"(node|vertex|id|name|person|friend|neighbou?r|user|pupil|student|author|protein|gene|page"
    r"|ego|respondent|choice|alter)s?(id)?(\d*|[ab])"
)
NOMINATION = re.compile(r"friend|nom|choice|choose|alter|contact|neighbo|target|peer|advi|like")
INDEX = "(index)"  # the heading for a DataFrame's unnamed index
TOTALS = ("total", "totals", "grandtotal", "sum")
NUMERIC = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
SAMPLE = 20_000  # rows that are looked at, to tell what a column holds


def named_ends(headings: Any) -> list[int]:
    """The positions of two headings such as Source and Target, or FromNodeId and ToNodeId."""
    keys = [plain(heading) for heading in headings]
    for tail in ("", "(node|vertex)?(id|name|label)?"):
        for ends in ENDS:
            found = [[p for p, h in enumerate(keys) if re.fullmatch(e + tail, h)] for e in ends]
            if all(found):
                return [found[0][0], found[1][0]]
    return []


def names_nodes(heading: Any) -> bool:
    """Whether a heading is one that stands over the names of nodes."""
    return any(words.fullmatch(plain(heading)) for words in (IDENTIFIER, HEADING, PERSON))


def is_measure(heading: Any) -> bool:
    """Whether a heading is that of a weight or a time."""
    return any(words.fullmatch(plain(heading)) for words in (*WEIGHTS, TIME))


def sample(table: pd.DataFrame) -> pd.DataFrame:
    """Evenly spaced rows. The top of a sorted file is unlike the rest."""
    return table.iloc[:: 1 + len(table) // SAMPLE]


def names_in(column: pd.Series) -> set[str]:
    return set(column.to_numpy()) - {"", None}


def are_numbers(cells: Any) -> bool:
    return all(map(NUMERIC.fullmatch, cells))


def likely_ends(table: pd.DataFrame) -> list[list[Any]]:
    """The pairs of headings that could be a link's ends. There is one, if the table tells."""
    if places := named_ends(table.columns):
        return [list(table.columns[places])]
    cells = {h: names_in(column) for h, column in sample(table).iloc[:, :30].items()}
    filled = [heading for heading in cells if cells[heading] or table.empty]
    rest = [h for h in filled if not (NO_END.fullmatch(plain(h)) or is_measure(h))]
    is_half_named = not {"source", "target"}.isdisjoint(map(plain, rest))
    if len(filled) == 2 or (len(rest) == 2 and not is_half_named):
        return [filled if len(filled) == 2 else rest]
    kinds = [[h for h in rest if kind.fullmatch(plain(h))] for kind in (PERSON, THING)]
    if len(kinds[0]) == len(kinds[1]) == 1:
        return [[heading for heading in rest if [heading] in kinds]]
    if [plain(h) for h in rest if plain(h) in set("ijuv")] in (["i", "j"], ["u", "v"]):
        return [[h for h in rest if plain(h) in set("ijuv")]]
    pairs = [list(pair) for pair in combinations(rest if len(rest) > 2 else filled, 2)]
    words = [heading for heading in rest if not are_numbers(cells[heading])]
    sharing = [[p, q] for p, q in pairs if cells[p] & cells[q]]
    first_two = pairs[0] if pairs else []
    if first_two and UNNAMED.fullmatch(first_two[0]) and set(words) <= set(first_two):
        is_measured = not words and any("." in cell for cell in cells[first_two[0]])
        if not is_measured and (first_two in sharing or not words or not sharing):
            return [first_two]  # an edge list's custom
    if len(words) == 2 and (words == filled[:2] or words in sharing):
        return [words]
    if len(sharing) == 1 and (sharing[0] == first_two or set(sharing[0]) <= set(words)):
        return sharing
    return sorted(pairs, key=lambda pair: pair not in sharing)


def numbered_columns(headings: Any) -> list[Any]:
    """The longest run of headings that differ only in a number, such as friend 1 and friend 2."""
    runs = defaultdict(list)
    for heading in headings:
        stem = re.sub(r"\d+(st|nd|rd|th)?|first|second|third|fourth|fifth", "#", plain(heading))
        if "#" in stem and not UNNAMED.fullmatch(heading):
            runs[stem].append(heading)
    runs_first = sorted(runs, key=lambda stem: (not NOMINATION.search(stem), -len(runs[stem])))
    return next((runs[stem] for stem in runs_first if len(runs[stem]) > 1), [])
