"""Which layout a table has. It is a list of links only if it looks like nothing else."""

import re
from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd

from helpers.core.tables.attributes import IDENTIFIER
from helpers.core.tables.link_columns import UNNAMED, WEIGHTS
from helpers.core.tables.parts import Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import plain, several
from helpers.core.tables.values import are_dates
from helpers.files import columns, layouts
from helpers.files.columns import NOMINATION, SAMPLE, are_numbers, named_ends, names_in, sample
from helpers.files.headers import TOP, shape
from helpers.files.layouts import LAYOUTS
from helpers.files.matrices import Block, find_block
from helpers.files.sheet import Sheet

# What a table's signs say: the layouts that it may have, and whether that rules out the others.
Verdict = tuple[list[str], bool]
NO_SIGN: Verdict = [], False


def read_layout(sheet: Sheet) -> Parts:
    """Read a table in the layout that the user named, or else in the one that it has."""
    layout = recognise(sheet) if sheet.options.layout == "auto" else sheet.options.layout
    parts = LAYOUTS[layout](sheet)
    said = [f"{sheet.name} is read as {meaning(layout)} (layout={layout!r})."] * (layout != "links")
    parts.notes[:0] = [*said, *sheet.notes]
    return parts


def meaning(layout: str) -> str:
    """A layout in words."""
    words = (LAYOUTS[layout].__doc__ or layout).partition(".")[0]
    return words[0].lower() + words[1:]


def recognise(sheet: Sheet) -> str:
    """The table's layout, or a Question if it could have several."""
    signs = [_list_signs, _tie_signs]
    if len(several(sheet.options.target)) > 1:
        return "survey"
    if sheet.options.source is None and not _has_named_ends(sheet):
        signs = [_matrix_signs, _neighbour_signs, _contact_signs, _survey_signs, *signs]
        signs.insert(-2, _node_table_signs)
    possible: list[str] = []
    ends: list[Reading] = []
    is_settled = False
    for sign in signs:
        try:
            found, is_settled = sign(sheet)
        except ValueError as error:
            if not possible:
                raise
            if isinstance(error, Question) and error.arguments == ["source", "target"]:
                ends = error.readings  # with these given, the signs of ties and lists will tell
            break
        is_last, is_settled = is_settled, is_settled and not possible
        possible += found
        if is_last:
            break
    possible = list(dict.fromkeys(possible + ["links"] * (not is_settled and not ends)))
    if len(possible) > 1 or ends:
        raise Question(
            f"What is the layout of {sheet.name}?",
            [Reading({"layout": layout}, meaning(layout)) for layout in possible] + ends,
        )
    return possible[0]


def _has_named_ends(sheet: Sheet) -> bool:
    """Whether headings such as Source and Target stand over the table."""
    for place, row in enumerate(sheet.filled[:TOP] if sheet.options.header is not False else []):
        if ends := named_ends(row[:30]):
            below = {cell for other in sheet.filled[place + 1 : SAMPLE] for cell in other[:2]}
            is_run = len(columns.numbered_columns(row)) > 2 and re.search(r"\d", row[ends[0]])
            return not is_run and (row[ends[0]] not in below or not place)
    return False


def _matrix_signs(sheet: Sheet) -> Verdict:
    rows = sheet.filled
    if len(rows) > sheet.width + 500:  # too tall to be square, so a part of it will tell
        rows = rows[:TOP] + rows[TOP :: len(rows) // 400]
    try:
        block = find_block(rows, sheet)
    except Question:
        raise
    except ValueError:
        return NO_SIGN
    height, width = block.values.shape
    is_ragged = len({len(row) for row in rows[-height:]}) > 1
    is_triangle = block.is_square and (np.diff([len(row) for row in rows[-height:]]) == 1).all()
    is_ragged = is_ragged and not (is_triangle and block.is_hollow)
    shares_names = block.rows and block.about.isin(block.rows).any(axis=None)
    if shares_names or len(block.stray) > max(1, block.values.size // 20):
        return NO_SIGN
    if height < 2 or width < 2 or (is_ragged and not (block.rows and block.columns)):
        return NO_SIGN
    if block.rows and block.columns:
        found, is_settled = _named_matrix_signs(block, set(block.rows), set(block.columns))
        return found, is_settled and not (is_ragged and are_numbers(block.rows))
    if width == 2 and not block.rows:
        return ["two-mode"] * (block.is_binary and height > 2), False
    if block.rows and are_numbers(block.rows) and width < 4:  # or an edge list of a tree
        return ["matrix"] * block.is_square + ["two-mode"], False
    if block.is_square:
        if block.is_hollow and (block.is_binary or block.is_symmetric or height > 5):
            return ["matrix"], True
        if block.columns and any(map(columns.is_measure, block.columns)):
            return NO_SIGN
        return ["matrix", "two-mode"], block.is_binary
    if block.is_binary:
        return ["two-mode"], True
    # An edge list has 0 as one name among many, and seldom the same name twice in a row.
    ends = np.nan_to_num(block.values[:, :2])
    is_sparse = (ends == 0).mean(axis=0).min() > 0.15 or (ends[:, 0] == ends[:, 1]).mean() > 0.25
    is_wide = width > 4 and not block.columns and (np.nan_to_num(block.values) == 0).mean() > 0.2
    is_listing = len({*ends[:, 0]}) ** 2 == height and len({*map(tuple, ends)}) == height
    has_zeros = block.rows and (np.nan_to_num(block.values) == 0).any()
    return ["two-mode"] * bool((is_sparse and not is_listing) or is_wide or has_zeros), False


def _named_matrix_signs(block: Block, rows: set[str], headings: set[str]) -> Verdict:
    could_be_two = are_numbers(rows | headings) and not (block.is_hollow or block.is_symmetric)
    if rows == headings:
        is_counted = rows in ({*map(str, range(first, first + len(rows)))} for first in (0, 1))
        return ["matrix"] + ["two-mode"] * (could_be_two and is_counted), True
    if rows & headings:
        if could_be_two or 2 * len(rows & headings) < min(len(rows), len(headings)):
            return ["two-mode", "matrix"], len(headings) > 4
        return ["matrix"], True
    if len(headings) < 4 and any(map(columns.is_measure, headings)):
        return NO_SIGN
    if block.is_hollow and (block.is_symmetric or len(columns.numbered_columns(headings)) > 2):
        return ["matrix", "two-mode"], True
    if any(NOMINATION.search(plain(h)) for h in columns.numbered_columns(headings)):
        return ["two-mode"] * (block.is_binary and len(rows) > 3), False
    if block.about.shape[1]:  # or a table of nodes, or of links with two flags
        return ["two-mode"] * block.is_binary, False
    is_plain = block.is_binary or (not block.corner and not are_numbers(rows))
    return ["two-mode"] * bool(is_plain or not (block.values > 0).all()), is_plain


def _neighbour_signs(sheet: Sheet) -> Verdict:
    if sheet.name.lower().removesuffix(".gz").endswith(".adjlist"):
        return ["neighbours"], True
    top = [row[0] for row in sheet.filled[:1000]]
    if len(set(top)) < len(top):
        return NO_SIGN
    rows = layouts.neighbour_rows(sheet)
    heads, lengths = {row[0] for row in rows}, {len(row) for row in rows}
    if len(heads) < max(2, len(rows)) or "" in heads or any(len(set(r)) < len(r) for r in rows):
        return NO_SIGN
    names = heads | {row[1] for row in rows if len(row) > 1}
    further = [cell for row in rows for cell in row[2:]]
    named = [cell for row in rows for cell in row[1:]]
    if max(lengths) < 3 and all(len(row) > 1 for row in sheet.filled):
        return NO_SIGN
    if len(rows) < len(sheet.filled) and len(sheet.filled[0]) >= max(lengths):
        return NO_SIGN  # each column has a heading
    if len(lengths) > 1 and set(named) <= heads and (max(lengths) > 3 or not are_numbers(further)):
        return ["neighbours"], len(rows[0]) > 1 or shape(rows[0]) == shape(rows[1][:1])
    if sheet.options.header is not False and len(rows) == len(sheet.filled):
        with suppress(ValueError):
            if sheet.table.attrs["has_header"] and not are_numbers(named[-1:] + list(rows[0])):
                is_data = set(shape(rows[0])) <= set(shape(tuple(named[len(rows[0]) :])))
                if not is_data and not set(rows[0]) & set(named[len(rows[0]) :]):
                    return NO_SIGN
    if are_numbers(further) and (not are_numbers(heads) or not "".join(further or "0").isdigit()):
        return NO_SIGN  # weights
    is_alike = not are_numbers(further) and set(shape(tuple(further))) <= set(shape(tuple(names)))
    return ["neighbours"] * (len(lengths) > 1 or is_alike or not names.isdisjoint(further)), False


def _contact_signs(sheet: Sheet) -> Verdict:
    table = sample(sheet.table)
    if table.shape[1] < 3 or not len(table) or not UNNAMED.fullmatch(table.columns[0]):
        return NO_SIGN
    first, second, third = (names_in(table.iloc[:, place]) for place in range(3))
    if are_dates(table.iloc[:, 0].to_numpy()) or all(re.match(r"\d\d?:\d\d", t) for t in first):
        return ["contacts"], True
    is_loop = table.iloc[:, 1] == table.iloc[:, 2]
    if not are_numbers(first) or not third or is_loop.mean() > 0.02:
        return NO_SIGN
    if not are_numbers(second) and not are_numbers(third):
        return ["contacts"], bool(second & third)
    if not "".join(second | third).isdigit():
        return NO_SIGN
    if len(table) < len(sheet.table):  # a sample of many nodes would share too few
        first, second, third = (names_in(sheet.table.iloc[:, place]) for place in range(3))
    as_links, as_contacts = (len(second & other) / len(second | other) for other in (first, third))
    is_rising = pd.to_numeric(table.iloc[:, 0], errors="coerce").is_monotonic_increasing
    if is_rising and len(table) >= 50 and as_contacts > max(0.3, 10 * as_links):
        return ["contacts"], True
    return ["contacts"] * (2 * as_contacts >= as_links and (is_rising or as_contacts > 0)), False


def _survey_signs(sheet: Sheet) -> Verdict:
    table = sheet.table
    if table.shape[1] < 3 or not table.attrs["has_header"]:
        return NO_SIGN
    asked, *named = layouts.survey_columns(sheet)
    if len(named) < 2 or not len(table):
        return NO_SIGN
    people, nominees = names_in(table[asked]), [names_in(table[heading]) for heading in named]
    are_nominations = all(NOMINATION.search(plain(heading)) for heading in named)
    is_run = named == columns.numbered_columns(table.columns)
    if not any(people & names for names in nominees):
        return ["survey"] * (is_run and columns.names_nodes(asked) and plain(asked) != "id"), False
    rest = [h for h in table if h not in (asked, *named) and NOMINATION.search(plain(h))]
    if are_nominations and (more := columns.numbered_columns(rest)):
        raise Question(
            f"Which columns of {sheet.name} name the links?",
            [
                Reading({"layout": "survey", "source": asked, "target": run})
                for run in (named, more, named + more)
            ],
        )
    if are_nominations:  # but "id, friend 1, friend 2" may number the friendships
        is_numbering = len(named) == 2 and plain(asked) in ("", "id", "index")
        return ["survey"], not (
            is_numbering and are_numbers(people) and table[named].all(axis=None)
        )
    if not table[asked].is_unique or (len(named) == 2 and not plain(asked)):
        return ["survey"] * (is_run and len(named) > 2), False
    is_clear = not are_numbers(people) and all(people & names for names in nominees if names)
    return ["survey"] * (is_clear or not any(map(columns.is_measure, named))), is_clear


def _node_table_signs(sheet: Sheet) -> Verdict:
    table = sheet.table
    key, *rest = table.columns
    if IDENTIFIER.fullmatch(plain(key)) and table[key].is_unique and sheet.options.sides == "auto":
        cells = [names_in(column) for _, column in sample(table).iloc[:, :30].items()]
        is_shared: object = any(p & q for p, q in combinations(cells, 2))
        is_shared = is_shared or layouts.list_columns(sheet) or ";" in "".join(cells[1])
        if len(table) > 1 and not is_shared and not any(map(columns.names_nodes, rest)):
            raise Question(
                f"{sheet.name} looks like a table of nodes, which goes in nodes=. Or is it links?",
                [Reading({"source": key, "target": heading}) for heading in rest],
            )
    return NO_SIGN


def _list_signs(sheet: Sheet) -> Verdict:
    if layouts.list_columns(sheet):
        return ["lists"], True
    sources, targets = ("\n".join(names_in(sample(sheet.table)[end])) for end in sheet.ends[:2])
    marks = [r"\w.*[;|].*\w|(?m:^\[.*,)", *[r"\w,"] * sheet.table[sheet.ends[0]].is_unique]
    if all(are_numbers(names.split()) for names in (sources, targets)):
        marks.append(" ")
    return ["lists"] * any(
        re.search(m, targets) and not re.search(m, sources) for m in marks
    ), False


def _answer_signs(sheet: Sheet) -> Verdict:
    """Every pair with one of a few answers, such as Y and N: one of those may mean no link."""
    rest = sheet.table.drop(columns=sheet.ends).iloc[:, :30]
    answers = {heading: sorted(names_in(column)) for heading, column in sample(rest).items()}
    answers = {heading: cells for heading, cells in answers.items() if 2 <= len(cells) <= 3}
    if not answers or len(rest) < 15 or not layouts.lists_every_pair(sheet):
        return NO_SIGN
    readings = [
        Reading({"layout": "pairs", "weight": heading, "absent": cell}, f"{cell!r} does")
        for heading, cells in answers.items()
        for cell in cells
    ]
    raise Question(
        f"{sheet.name} lists every pair. Does one of its answers mean no link?",
        [*readings[:6], Reading({"layout": "links"}, "no")],
    )


def _tie_signs(sheet: Sheet) -> Verdict:
    weight = sheet.options.weight
    ties = layouts.tie_columns(sheet)
    if not ties:
        return _answer_signs(sheet)
    if weight not in ("auto", None):
        chosen = {layouts.find_column(sheet.table, one, "weight") for one in several(weight)}
        return (["pairs"], True) if chosen & set(ties) else NO_SIGN
    ties = [heading for heading in ties if heading != sheet.options.time]
    weights = [h for h in sheet.table if any(words.fullmatch(plain(h)) for words in WEIGHTS)]
    are_named = [bool(layouts.TIE.fullmatch(plain(h)) or h in weights) for h in ties]
    if set(weights) - set(ties) and not any(are_named):
        is_yes_or_no = any(sheet.table[heading].nunique() <= 2 for heading in ties)
        is_doubtful = is_yes_or_no and len(sheet.table) > 5 and layouts.lists_every_pair(sheet)
        return ["pairs"] * is_doubtful, False
    if ties and (layouts.lists_every_pair(sheet) or any(are_named)):
        is_signed = any(sheet.table[h].str.startswith("-", na=False).any() for h in ties)
        has_zero = any(
            sheet.table[h].str.fullmatch(r"(?i)[0.,]+(e.\d+)?|no|false").any() for h in ties
        )
        return ["pairs"], has_zero and not is_signed and "rating" not in map(plain, ties)
    # Times that count from 0 are the only zeros in many a log.
    is_first = [(sheet.table[h] == "0").is_monotonic_decreasing for h in ties]
    is_time = [
        first and sheet.table[h].nunique() > 10 for h, first in zip(ties, is_first, strict=True)
    ]
    return ["pairs"] * (not all(is_time)), False
