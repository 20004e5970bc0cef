"""The layouts of a table of links. Each function reads one, and none of them guesses at it."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import find_column, listing, plain, several
from helpers.files import columns
from helpers.files.cells import Rows
from helpers.files.columns import HEADING, NOMINATION, TOTALS, names_in, sample
from helpers.files.headers import check_widths
from helpers.files.matrices import Block, find_block, from_matrix, read_values
from helpers.files.sheet import Sheet
from helpers.files.sides import find_sides

TIE = re.compile(r"(is|has|are)?(tie|link|edge|friend|connect|know|advice|relat|exist|present).*")
NO_TIE = re.compile(r"|unnamed\d+|index|(edge|link|su)?id|selected|predicted|.*(type|directed)")
BETWEEN = [r"\s*[;|]\s*", r"\s*,\s*", r"\s+"]  # the names in one cell
NOBODY = {"0", "none", "nobody"}  # in a survey, unless somebody is called that


def links(sheet: Sheet) -> Parts:
    """A row for each link."""
    return _rows(sheet, sheet.ends)


def contacts(sheet: Sheet) -> Parts:
    """A row for each meeting, with its time first. The class of each end may follow."""
    table = sheet.table
    if table.shape[1] < 3:
        raise ValueError(f"A contact log has a time and two ends, and {sheet.name} has less.")
    parts = _rows(sheet, list(table.columns[1:3]))
    parts.roles["time"] = [table.columns[0]]
    # Beside a node table, these classes could be its label under another name.
    if table.shape[1] == 5 and not table.attrs["has_header"] and not sheet.known:
        people = pd.DataFrame({"class": parts.columns.iloc[:, 3:].to_numpy().ravel()})
        people = people.assign(name=parts.links.ravel()).drop_duplicates().set_index("name")
        if people.index.is_unique:
            parts.nodes, parts.columns = people.sort_index(), parts.columns.iloc[:, :3]
    return parts


def pairs(sheet: Sheet) -> Parts:
    """A row for each pair, with 0 for no link."""
    return keep_ties(_rows(sheet, sheet.ends), tie_columns(sheet), sheet)


def matrix(sheet: Sheet) -> Parts:
    """A row and a column for each node."""
    block = _block(sheet)
    if not block.is_square and not (block.rows and block.columns):
        raise ValueError(f"{sheet.name} is not square: it is {block.values.shape}.")
    numbers = [str(number) for number in range(len(block.values))]
    rows = block.rows or block.columns or numbers
    is_aligned = block.is_square and set(rows).isdisjoint(block.columns or [])  # as under V1, V2
    parts = from_matrix(block.values, rows, rows if is_aligned else block.columns or rows)
    parts.is_nameless = rows is numbers
    if not is_aligned and (silent := [name for name in block.columns or [] if name not in rows]):
        parts.notes.append(f"Columns with no row, which are read as nodes: {listing(silent)}.")
    return _described(parts, block)


def two_mode(sheet: Sheet) -> Parts:
    """A matrix of two kinds of node, such as people by clubs."""
    block = _block(sheet)
    parts = from_matrix(block.values, block.rows, block.columns, is_two_mode=True)
    return _described(parts, block)


def neighbours(sheet: Sheet) -> Parts:
    """A row for each node, followed by its neighbours."""
    rows = neighbour_rows(sheet)
    heads = [row[0] for row in rows]
    parts = _nominations(heads, [row[1:] for row in rows], sheet)
    return _noted(find_sides(parts, ["", ""], sheet), sheet.filled[: len(sheet.filled) - len(rows)])


def survey(sheet: Sheet) -> Parts:
    """A row for each person, with columns such as friend 1 and friend 2."""
    check_widths(sheet.table, sheet.name, may_be_short=True)
    asked, *named = survey_columns(sheet)
    return _answers(sheet, asked, named, sheet.table[named].fillna("").to_numpy().tolist())


def lists(sheet: Sheet) -> Parts:
    """A row for each person, with all whom they name in one cell."""
    check_widths(sheet.table, sheet.name, may_be_short=True)
    asked, named = list_columns(sheet) or sheet.ends[:2]
    cells = sheet.table[named].fillna("")
    between = next((mark for mark in BETWEEN if cells.str.contains(mark).any()), BETWEEN[0])
    if between == BETWEEN[-1] and sheet.table[asked].str.contains(" ").any():
        between = BETWEEN[0]  # names hold spaces, and nobody named two
    return _answers(sheet, asked, [named], [split_cell(cell, between) for cell in cells])


LAYOUTS: dict[str, Callable[[Sheet], Parts]] = {
    "links": links,
    "contacts": contacts,
    "pairs": pairs,
    "matrix": matrix,
    "two-mode": two_mode,
    "neighbours": neighbours,
    "survey": survey,
    "lists": lists,
}


def keep_ties(parts: Parts, ties: list[Any], sheet: Sheet) -> Parts:
    """Keep the rows that have a tie, in the one of these columns that the user chooses."""
    if sheet.options.weight not in ("auto", None):
        ties = [find_column(parts.columns, one, "weight") for one in several(sheet.options.weight)]
    elif len(ties) > 1:
        raise Question(
            f"Which of the ties in {sheet.name} are the links?",
            [*(Reading({"weight": tie}) for tie in ties[:7]), Reading({"weight": ties}, "any")],
        )
    elif not ties:
        raise ValueError(f"No column of {sheet.name} has a 0 for no link. Name it as weight=.")
    cells = parts.columns[ties].to_numpy()
    values = cells if cells.dtype.kind == "f" else read_values(cells, sheet)
    if sheet.options.absent is not None:  # any other answer is a yes
        values = np.where(np.isinf(values), 1, values)
    _check_codes(values, sheet)
    if np.isinf(values).any():
        raise ValueError(
            f"A tie in {sheet.name} is {cells[np.isinf(values)][0]!r}. Make it a number."
        )
    values = np.nan_to_num(values).clip(min=0)
    parts.columns = parts.columns.assign(**dict(zip(ties, values.T, strict=True)))
    parts.roles["weight"] = ties
    parts.mentioned = pd.unique(parts.links.ravel())
    parts.keep(values.any(axis=1))
    n_absent = len(values) - len(parts.links)
    parts.notes.append(f"Pairs with no tie in {listing(ties)}, which are not links: {n_absent:,}.")
    return parts


def tie_columns(sheet: Sheet) -> list[Any]:
    """The columns of numbers or ticks in which some rows say "no link"."""
    found = []
    for heading, column in sheet.table.drop(columns=sheet.ends).iloc[:, :30].items():
        if NO_TIE.fullmatch(plain(heading)) or columns.TIME.fullmatch(plain(heading)):
            continue
        if len(cells := pd.unique(column.fillna("").to_numpy())) > 1000:
            zeros = [cell for cell in cells if not cell.strip("0.,")]
            cells = np.array([*cells[:1000], *zeros], object)
        values = read_values(cells, sheet)
        has_none = (values == 0).any() or (not (values > 0).all() and lists_every_pair(sheet))
        is_numeric = np.isfinite(values).any() and 3 * np.isinf(values).sum() <= len(values)
        if has_none and is_numeric:
            found.append(heading)
    named = [h for h in found if TIE.fullmatch(plain(h)) or columns.is_measure(h)]
    return named if named and not lists_every_pair(sheet) else found


def lists_every_pair(sheet: Sheet) -> bool:
    """Whether nearly every pair that could have a row has one."""
    sources, targets = (names_in(sheet.table[end]) for end in sheet.ends[:2])
    n_nodes = len(sources | targets)
    n_pairs = n_nodes * (n_nodes - 1) / 2 if sources & targets else len(sources) * len(targets)
    if len(sheet.table) < 0.9 * n_pairs or n_nodes < 3 or min(len(sources), len(targets)) < 2:
        return False
    return len(set(map(frozenset, sheet.table[sheet.ends].to_numpy()))) >= 0.9 * n_pairs


def neighbour_rows(sheet: Sheet) -> Rows:
    """The rows as lists of names, less a header."""
    rows, header = sheet.filled, sheet.options.header
    if header == "auto" and rows:
        header = sum(bool(HEADING.fullmatch(plain(cell))) for cell in rows[0]) > 1
        header = header and set(rows[0]).isdisjoint(cell for row in rows[1:] for cell in row)
        header = header and not all(re.search(r"\d", cell) for cell in rows[0])
    return [
        (row[0].removesuffix(":"), *(cell for cell in row[1:] if cell not in ("", ":", "->")))
        for row in rows[header is not False :]
    ]


def survey_columns(sheet: Sheet) -> list[Any]:
    """The heading of the person asked, and then those of the people named."""
    if sheet.options.source is not None:
        return sheet.ends
    table = sheet.table
    named = columns.numbered_columns(table.columns)
    cells = {h: names_in(column) - {"NA"} for h, column in sample(table).iloc[:, :200].items()}
    nominees = set().union(*(names_in(table[heading]) for heading in named))
    others = [h for h in cells if h not in named and plain(h)] or list(cells)
    keys = [heading for heading in others if table[heading].is_unique] or others
    asked = max(keys, key=lambda h: (len(cells[h] & nominees) > 0, columns.names_nodes(h)))
    if not named:
        people, rest = names_in(table[asked]), [h for h in others if h != asked and cells[h]]
        named = [h for h in rest if NOMINATION.search(plain(h)) and cells[h] & people]
        named = named if len(named) > 1 else [h for h in rest if cells[h] & people] or rest
    return [asked, *(heading for heading in named if heading != asked)]


def list_columns(sheet: Sheet) -> list[Any]:
    """A column of names, and one whose cells hold several of those names. Or nothing."""
    table = sample(sheet.table).iloc[:, :30]
    tried = [sheet.ends[:2]] if sheet.options.source is not None else columns.likely_ends(table)
    turned = [pair[::-1] for pair in tried[:1] if columns.names_nodes(pair[1])]
    for asked, named in tried[:60] + turned:
        people, cells = names_in(table[asked]), names_in(table[named])
        for between in BETWEEN:
            if not re.search(between, "_".join(cells)) or re.search(between, "_".join(people)):
                continue
            pieces = [split_cell(cell, between) for cell in cells if re.search(between, cell)]
            is_known = [
                name in people or name in cells for names in pieces for name in names if name
            ]
            if len(is_known) > 1 and np.mean(is_known) >= 0.5 and set().union(*pieces) & people:
                return [asked, named]
    return []


def split_cell(cell: str, between: str) -> list[str]:
    """The names in a cell such as a;b or ['a', 'b']."""
    if re.fullmatch(r"\[.*\]|\{.*\}", cell):
        return [name.strip("'\"") for name in re.split(between, cell[1:-1].strip())]
    return re.split(between, cell)


def _rows(sheet: Sheet, ends: list[Any]) -> Parts:
    """The pairs of names in two columns. A blank end is ""."""
    table, name, notes = sheet.table, sheet.name, []
    if len(ends) != 2:
        raise ValueError('target= takes several columns only with layout="survey".')
    check_widths(table, name)
    names = table[ends].to_numpy()
    if pd.isna(names).any() or "\n" in "".join(names.ravel()):
        row = next(r for r, link in enumerate(names) if None in link or "\n" in "".join(link))
        raise ValueError(
            f"Row {table.index[row]} of {name} is not a link between two names: "
            f"{listing(table.iloc[row].dropna())}. Look for a missing cell or a stray quotation "
            "mark, or give the right separator as sep=."
        )
    if len(names) and not names.astype(bool).all(axis=1).any():
        raise ValueError(f"No row of {name} has both {listing(ends)}. Give source= and target=.")
    is_float = [all(re.fullmatch(r"(\d+\.0)?", cell) for cell in end) for end in names.T]
    if sum(is_float) == 1 and re.fullmatch(r"\d*", "".join(names[:, is_float.index(False)])):
        # pandas saves a column of whole numbers as 1.0, 2.0, ... once it has a gap.
        names = np.array([[cell.removesuffix(".0") for cell in link] for link in names], object)
    if len(names) and plain("".join(names[-1])) in TOTALS:
        names, table, notes = names[:-1], table[:-1], [f"The totals row of {name} is skipped."]
    if table.shape[1] > 2:
        notes.append(f"Links join {ends[0]!r} and {ends[1]!r}.")
    parts = Parts(names, table, notes=notes, roles={"ends": ends})
    for heading in (h for h in table if plain(h) == "type" and h not in ends):  # Gephi's
        parts.both_ways = table[heading].isin(["Undirected", "undirected"]).to_numpy()
    return find_sides(parts, ends, sheet)


def _nominations(asked: Any, named: list[Any], sheet: Sheet) -> Parts:
    """A link from each one asked to each one whom they name. A gap is nobody."""
    people = set(asked) | sheet.known
    skipped = sheet.gaps | (NOBODY if "table" in vars(sheet) else set())
    found = [
        (person, name.removesuffix(".0") if name.removesuffix(".0") in people else name)
        for person, names in zip(asked, named, strict=True)
        for name in names
        if name and (name in people or name.lower().removesuffix(".0") not in skipped)
    ]
    return Parts(np.array(found, object).reshape(-1, 2), mentioned=np.array(asked, object))


def _answers(sheet: Sheet, asked: Any, named: list[Any], answers: list[Any]) -> Parts:
    """A survey's links. Its other columns describe those who answered."""
    table = sheet.table.fillna("")
    if len(table) and plain(table[asked].iloc[-1]) in TOTALS:
        table, answers = table[:-1], answers[:-1]
    parts = _nominations(table[asked], answers, sheet)
    parts.notes.append(f"Links join {asked!r} to those named in {listing(named)}.")
    if table[asked].is_unique and table[asked].all():
        # Other nominations are links too, and as attributes they would give hidden links away.
        unused = columns.numbered_columns([h for h in table if h not in (asked, *named)])
        unused = [heading for heading in unused if NOMINATION.search(plain(heading))]
        parts.notes += [f"Other nominations are not used: {listing(unused)}."] * bool(unused)
        parts.nodes = table.drop(columns=named + unused).set_index(asked)
    elif others := [heading for heading in table if heading not in (asked, *named)]:
        parts.notes.append(f"Not used, since some people have several rows: {listing(others)}.")
    return find_sides(parts, [asked, re.sub(r"\W*\d+$|s$", "", named[0])], sheet)


def _check_codes(values: np.ndarray, sheet: Sheet) -> None:
    """Among ties of 0 and 1, surveys often write 9 or 99 for "did not answer"."""
    codes = set(np.unique(values[values > 1]))
    if codes and codes <= {9, 99, 999} and (values == 1).any() and sheet.options.absent is None:
        marks = sorted(map(int, codes))
        raise Question(
            f"Among the 0s and 1s of {sheet.name}, is {marks[0]} a gap or a strong link?",
            [Reading({"absent": marks}, "a gap"), Reading({"absent": []}, "a link")],
        )


def _block(sheet: Sheet) -> Block:
    block = find_block(sheet.filled, sheet)
    if block.stray:
        raise ValueError(
            f"The matrix in {sheet.name} holds {listing(dict.fromkeys(block.stray), 3)}. "
            "Put a number or a blank there, or give it as absent=."
        )
    _check_codes(block.values, sheet)
    return block


def _described(parts: Parts, block: Block) -> Parts:
    if parts.nodes is not None and block.about.shape[1]:
        about = block.about.set_axis(parts.nodes.index[: len(block.about)])
        parts.nodes = about.reindex(parts.nodes.index)
    return _noted(parts, block.titles)


def _noted(parts: Parts, titles: Rows) -> Parts:
    if titles:
        parts.notes.append(f"Skipped above the table: {listing(map(' '.join, titles), 3)}.")
    return parts
