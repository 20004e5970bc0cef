"""Numbers and dates, as people write them."""

import re
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import GAPS, as_text

NO_NUMBER = GAPS | {"", "none", "-", ".", "inf", "-inf"}
NUMBER = {
    ".": re.compile(r"[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d+)?"),
    ",": re.compile(r"[+-]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)(e[+-]?\d+)?"),
}
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY_OR_MONTH_FIRST = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)")
DATE = re.compile(
    rf"(?i){DAY_OR_MONTH_FIRST.pattern}|\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}-(0\d|1[0-2])"
    rf"|([a-z]+,? )?(\d\d?(st|nd|rd|th|\.)?[ /-]?{MONTH}|{MONTH} \d\d?(st|nd|rd|th)?)"
    rf",?[ /-]*(\d{{4}}|\d\d)|{MONTH}[ -]\d{{4}}"
)
CLOCK = re.compile(
    r"(?i)(?:^|,? at |,? +|T|:)(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?)"
    r" ?(?:Z|UTC|GMT)? ?([+-]\d\d(?::?\d\d)?)?(?= |$)"
)


def distinct_cells(column: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's code, and each distinct cell as text. A missing one is the "" on the end."""
    codes, distinct = pd.factorize(np.asarray(column, dtype=object))
    return codes, np.array([*map(as_text, distinct), ""], dtype=object)


def read_numbers(cells: np.ndarray, heading: str, decimal: str | None) -> np.ndarray | None:
    """Text as numbers, NaN where there is none; None if this is no column of numbers."""
    joined = "".join(cells)
    with suppress(ValueError):  # the quick way, for numbers as programs write them
        if joined and not re.search(r"[^\d.+-]" if decimal != "," else r"[^\d+-]", joined):
            return _finite(np.where(cells == "", "nan", cells).astype(float))
    texts = [_as_digits(cell) for cell in cells]
    fits = {mark: [bool(NUMBER[mark].fullmatch(text)) for text in texts] for mark in ".,"}
    mark = max(".,", key=lambda mark: sum(fits[mark]))
    if sum(fits[mark]) < max(1, 0.8 * sum(text not in NO_NUMBER for text in texts)):
        return None
    doubtful = [text for text, fit in zip(texts, fits[mark], strict=True) if fit and "," in text]
    if doubtful and fits["."] == fits[","]:
        if decimal is None:
            raise Question(
                f"In column {heading!r}, does the comma of {doubtful[0]} mark decimals?",
                [Reading({"decimal": ","}, "yes"), Reading({"decimal": "."}, "no, thousands")],
            )
        mark = decimal
    numbers = np.full(len(texts), np.nan)
    for place, text in enumerate(texts):
        for form in (mark, "." if mark == "," else ","):  # a typed column may mix 1.5 and 2,5
            if fits[form][place]:
                thousands = "." if form == "," else ","
                numbers[place] = float(text.replace(thousands, "").replace(",", "."))
                break
    return _finite(numbers)


def _finite(numbers: np.ndarray) -> np.ndarray:
    return np.where(np.isinf(numbers), np.nan, numbers)


def _as_digits(cell: str) -> str:
    """A cell without what people put round a number. True becomes 1."""
    text = re.sub(r"[\s'’%$€£]", "", normalize("NFKC", cell).lower()).replace("−", "-")
    text = f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text
    return {"true": "1", "false": "0"}.get(text, text)


def are_dates(cells: Any) -> bool:
    """Whether most of the first cells are written as dates."""
    filled = [cell for cell in map(as_text, cells[:50]) if cell.lower() not in NO_NUMBER]
    return 2 * sum(bool(DATE.fullmatch(CLOCK.sub("", cell))) for cell in filled) > len(filled)


def read_dates(cells: np.ndarray, heading: str, dayfirst: bool | None) -> np.ndarray:
    """Text as dates, NaT where there is none. One with an offset from UTC is moved to UTC.

    >>> print(read_dates(np.array(["4/15/04 2:56 PM", "3 May 2004"], object), "sent", None))
    ['2004-04-15T14:56:00.000000' '2004-05-03T00:00:00.000000']
    """
    is_iso = np.array([cell[4:5] == "-" for cell in cells], bool)
    iso = pd.to_datetime(np.where(is_iso, cells, ""), format="ISO8601", utc=True, errors="coerce")
    dates = iso.tz_localize(None).to_numpy("datetime64[us]", copy=True)
    rest = np.flatnonzero(np.isnat(dates))
    # A million moments fall on a few thousand days, and a day has only so many times.
    pieces = [(*CLOCK.split(cell, maxsplit=1), "", "", "") for cell in cells[rest]]
    day_codes, days = distinct_cells([piece[0] + piece[3] for piece in pieces])
    clock_codes, clocks = distinct_cells([f"{piece[1]}|{piece[2] or ''}" for piece in pieces])
    since_midnight = np.array([_microseconds(clock) for clock in clocks], "timedelta64[us]")
    dates[rest] = _read_days(days, heading, dayfirst)[day_codes] + since_midnight[clock_codes]
    return dates


def _read_days(days: np.ndarray, heading: str, dayfirst: bool | None) -> np.ndarray:
    found = [match for day in days if (match := DAY_OR_MONTH_FIRST.fullmatch(day))]
    told = {int(m[1]) > 12 for m in found if max(int(m[1]), int(m[3])) > 12}
    doubtful = [m[0] for m in found if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12]
    if doubtful and dayfirst is None and len(told) != 1:
        raise Question(
            f"In column {heading!r}, does the day or the month come first in {doubtful[0]}?",
            [
                Reading({"dayfirst": first}, f"{pd.Timestamp(day):%d %B %Y}")
                for first in (True, False)
                if not np.isnat(day := _read_day(doubtful[0], first))
            ],
        )
    dayfirst = told == {True} if dayfirst is None else dayfirst
    return np.array([_read_day(day, dayfirst) for day in days], "datetime64[us]")


def _read_day(day: str, dayfirst: bool) -> np.datetime64:
    if not DATE.fullmatch(day):  # the parser would make a date of "May", or of "5"
        return np.datetime64("NaT", "us")
    dayfirst = dayfirst and not day[:4].isdigit()
    parsed = pd.to_datetime([day], format="mixed", dayfirst=dayfirst, errors="coerce")
    return parsed.to_numpy("datetime64[us]")[0]


def _microseconds(clock: str) -> int | None:
    """How long after midnight a time such as "2:56 PM|+01:00" is, in UTC."""
    time, _, offset = clock.lower().partition("|")
    hours, minutes, seconds = [*map(float, re.findall(r"\d+(?:\.\d+)?", time)), 0, 0, 0][:3]
    if hours > 24 or max(minutes, seconds) > 60:
        return None
    if "m" in time:
        hours = hours % 12 + 12 * ("p" in time)
    if offset:
        minutes -= int(offset[0] + "1") * (60 * int(offset[1:3]) + int(offset[3:][-2:] or 0))
    return round(1e6 * (3600 * hours + 60 * minutes + seconds))
