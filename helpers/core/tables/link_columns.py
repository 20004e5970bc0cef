"""Which of the links' columns are their weight and their time, and the values of those."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.tables.parts import Choices, Parts
from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import find_column, listing, plain, several
from helpers.core.tables.values import (
    NO_NUMBER,
    are_dates,
    distinct_cells,
    read_dates,
    read_numbers,
)

WEIGHTS = [  # the likeliest first
    re.compile(r".*weights?|w|wt|combinedscore"),
    re.compile(r"(tie|link|edge)?(strength|value)|counts?|freq(uency)?|rating|score|n|amount"),
]
TIME = re.compile(
    r"(unix|start|event|sent)?(time|date|datetime)(stamp)?(utc)?|ts?|year|day|week|when"
)
UNNAMED = re.compile(r"column \d+")


def weights_and_times(parts: Parts, choices: Choices) -> tuple[Any, Any]:
    """A weight and a time for each link, or None for either. The notes say what was used."""
    table, given = parts.columns, {}
    for role in ("weight", "time"):
        if (wanted := getattr(choices, role)) not in ("auto", None):
            given[role] = [find_column(table, heading, role) for heading in several(wanted)]
    taken = [heading for role in (parts.roles | given).values() for heading in role]
    free = [h for h in table if h not in taken and any(_is_filled(table[h]))]
    given = parts.roles | given

    time = given.get("time") or (_find_time(table, free, choices) if choices.time else [])
    free = [heading for heading in free if heading not in time]
    weight = given.get("weight") or _find_weight(table, free, choices)
    found: dict[str, Any] = {"weight": None, "time": None}
    for role, headings, read in [("weight", weight, _weights), ("time", time, _times)]:
        if not headings or getattr(choices, role) is None:
            continue
        free = [heading for heading in free if heading not in headings]
        try:
            found[role] = read(table[headings], choices, getattr(choices, role) != "auto")
            if role == "time" or (found[role] != 1).any():
                parts.notes.append(f"{role.title()}s are from {listing(headings)}.")
        except _Unfit as fault:
            if getattr(choices, role) != "auto":
                raise ValueError(f"{fault} Mend it, or give {role}=None.") from None
            parts.notes.append(f"{role.title()}s are not used. {fault}")
    if free:
        parts.notes.append(f"Not used, of the links' columns: {listing(free)}.")
    return found["weight"], found["time"]


class _Unfit(Exception):
    """A column that cannot play its part."""


def _is_filled(column: pd.Series) -> Any:
    return (cell == cell and cell not in (None, "") for cell in column.to_numpy())


def _sample(column: pd.Series) -> np.ndarray:
    """Evenly spaced cells as numbers, or NaN."""
    cells = column.iloc[:: 1 + len(column) // 1000]
    return pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce").to_numpy(float)


def _find_time(table: pd.DataFrame, free: list[Any], choices: Choices) -> list[Any]:
    """The column of times, or a column of days with one of times of day."""
    dated = [h for h in free if are_dates(table[h].to_numpy())]
    named = [h for h in free if TIME.fullmatch(plain(h))]
    clocks = [h for h in free if re.match(r"\d\d?:\d\d", str(table[h].iloc[0]))]
    if dated:
        day = min(dated, key=lambda heading: heading not in named)
        return [day, *clocks[:1]] if ":" not in str(table[day].iloc[0]) else [day]
    if named:
        return [max(named, key=lambda heading: table[heading].iloc[:100_000].nunique())]
    for heading in filter(UNNAMED.fullmatch, map(str, free)):
        values = _sample(table[heading])
        are_years = ((values >= 1800) & (values <= 2100) & (values % 1 == 0)).all()
        if are_years or (values >= 1e8).all():  # or seconds since 1970
            return [heading]
        is_rising = len(values) >= 8 and len(set(values)) > 2 and (np.diff(values) >= 0).all()
        if is_rising and choices.weight == "auto":
            raise Question(
                f"The numbers in {heading!r} of the links never fall. Are they times or weights?",
                [Reading({role: heading}, f"{role}s") for role in ("time", "weight")],
            )
    return []


def _find_weight(table: pd.DataFrame, free: list[Any], choices: Choices) -> list[Any]:
    named = [h for pattern in WEIGHTS for h in free if pattern.fullmatch(plain(h))]
    if not named and "column 2" in free and np.isfinite(_sample(table["column 2"])).any():
        return ["column 2"]  # an edge list's custom
    return named[:1]


def _weights(table: pd.DataFrame, choices: Choices, is_chosen: bool) -> np.ndarray:
    """The sum of the columns. A blank is 1. Only a chosen column may unmake a link with a 0."""
    total = np.zeros(len(table))
    for heading, column in table.items():
        if column.dtype.kind == "f":
            values, is_bad = column.to_numpy(), np.isinf(column.to_numpy())
        else:
            codes, cells = distinct_cells(column)
            numbers = read_numbers(cells, str(heading), choices.decimal)
            numbers = np.full(len(cells), np.nan) if numbers is None else numbers
            is_gap = np.array([cell.lower() in NO_NUMBER for cell in cells])
            values, is_bad = numbers[codes], (np.isnan(numbers) & ~is_gap)[codes]
        _refuse(column, is_bad | (values < 0 if is_chosen else values <= 0), "a positive number")
        total += np.nan_to_num(values, nan=1)
    return total


def _times(table: pd.DataFrame, choices: Choices, _is_chosen: bool) -> np.ndarray:
    column, heading = table.iloc[:, 0], str(table.columns[0])
    if table.shape[1] > 1:
        column = (column.astype(str) + " " + table.iloc[:, 1].astype(str)).rename(heading)
    codes, cells = distinct_cells(column)
    if all(re.fullmatch(r"((19|20)\d\d(0[1-9]|1[0-2])[0-3]\d)?", cell) for cell in cells):
        cells = np.array([f"{cell[:4]}-{cell[4:6]}-{cell[6:]}" for cell in cells], object)
    if re.match(r"\d\d?:\d\d[^/]{0,12}$", cells[0]):  # times of day alone
        moments = read_dates("1970-01-01 " + cells, heading, None)
        values = (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    elif are_dates(cells):
        values = read_dates(cells, heading, choices.dayfirst)
    elif (values := read_numbers(cells, heading, choices.decimal)) is None:
        values = np.full(len(cells), np.nan)
    times = values[codes]
    _refuse(column, ~np.isfinite(times), "a number or a date")
    are_whole = times.dtype.kind == "f" and (times % 1 == 0).all() and (abs(times) < 2**62).all()
    return times.astype(np.int64) if are_whole else times


def _refuse(column: pd.Series, is_bad: np.ndarray, wanted: str) -> None:
    if is_bad.any():
        first = is_bad.argmax()
        raise _Unfit(
            f"In column {column.name!r}, row {column.index[first]} has "
            f"{listing([column.iloc[first]])}, not {wanted} ({is_bad.sum():,} such rows)."
        )
