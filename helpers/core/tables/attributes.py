"""From a table of numbers, categories and free text to a matrix with readable column names."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.core.tables.text import GAPS, listing, one_spelling, plain
from helpers.core.tables.values import (
    NO_NUMBER,
    are_dates,
    distinct_cells,
    read_dates,
    read_numbers,
)

MAX_CATEGORIES = 200  # of one column; the rarer ones share a column
MAX_WORDS = 2000  # of one column
IDENTIFIER = re.compile(
    r"(node|vertex)?(id|label|name)|(first|last|full|sur|user|display|given|family|shared)name"
    r"|index|unnamed\d+|email|url|uuid"
)
SOMEBODY = re.compile(r"who|person|pupil|student|respondent|participant|member|employee")
WORD = re.compile(r"[^\W_]{2,}")


def encode(
    table: pd.DataFrame,
    scale: bool = True,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    use_all: bool = False,
) -> tuple[sparse.csr_array, list[str], list[str]]:
    """Return the table's matrix, the names of its columns, and notes on what was done.

    `decimal` and `dayfirst` settle cells such as 1,250 and 03/04/2020. Columns that only identify
    the nodes are left out, unless `use_all`.

    >>> table = pd.DataFrame({"age": ["20", "", "40"], "town": ["Ayr", "Ely", "Ayr"]})
    >>> encode(table)[1]
    ['age', 'town=Ayr', 'town=Ely', 'age is blank']
    """
    blocks, names, notes, unused = [], [], [], []
    gaps: dict[bytes, str] = {}  # columns that are blank in the same rows share one marker
    for key, column in table.items():
        heading, (codes, cells) = str(key), distinct_cells(column)
        is_empty = all(cell.lower() in GAPS | {"", "inf", "-inf"} for cell in cells)
        if is_empty or (IDENTIFIER.fullmatch(plain(heading)) and not use_all):
            unused.append(heading)
            continue
        numbers = _years(cells, heading, dayfirst) if are_dates(cells) else None
        numbers = read_numbers(cells, heading, decimal) if numbers is None else numbers
        if not use_all and _identifies(heading, cells[codes], numbers):
            unused.append(heading)
            continue
        is_code = re.search(r"(\b|_)(id|ID)$|[a-z]I[dD]$", heading)
        if numbers is None or is_code or np.isnan(numbers).all():
            block, columns = _words_or_categories(cells[codes], heading)
        else:
            unread = [cell for cell in cells[np.isnan(numbers)] if cell.lower() not in NO_NUMBER]
            if unread:
                notes.append(f"In the numbers of {heading!r}, read as blank: {listing(unread)}.")
            values = numbers[codes]
            block, columns = _filled(values, scale)[:, None], [heading]
            if np.isnan(values).any():
                gaps.setdefault(np.isnan(values).tobytes(), f"{heading} is blank")
        blocks.append(sparse.csc_array(block))
        names += columns
    blocks += [sparse.csc_array(np.frombuffer(rows, bool)[:, None]) for rows in gaps]
    names += gaps.values()
    if unused:
        notes.append(
            f"Not used as attributes (identifiers, names, or all alike): {listing(unused)}."
        )
    return sparse.hstack([sparse.csc_array((len(table), 0)), *blocks]).tocsr(), names, notes


def _years(cells: np.ndarray, heading: str, dayfirst: bool | None) -> np.ndarray | None:
    dates = pd.DatetimeIndex(read_dates(cells, heading, dayfirst))
    years = dates.year + (dates.month - 1) / 12 + (dates.day - 1) / 372
    return years.to_numpy(float) if dates.notna().any() else None


def _identifies(heading: str, cells: np.ndarray, numbers: np.ndarray | None) -> bool:
    """Whether a column only tells the nodes apart, or says the same of them all."""
    if numbers is None and (cells == cells[:1]).all():
        return True
    cells = cells[cells != ""]
    n_repeats = len(cells) - len(set(cells))
    if numbers is None and n_repeats < len(cells) / 10 and len(cells) > MAX_CATEGORIES:
        n_repeats = 0  # two people share a name now and then
    if n_repeats or (numbers is not None and len(numbers) <= len(cells)):
        return False
    if re.search(r"(?i:(\b|_)(id|no|number|code|key))$|[a-z]I[dD]$", heading):
        return True
    if numbers is not None:  # row numbers
        steps = np.diff(numbers[~np.isnan(numbers)])
        return len(cells) >= 10 and bool((steps == 1).all())
    return len(cells) >= 4 and (bool(SOMEBODY.fullmatch(plain(heading))) or not _is_prose(cells))


def _is_prose(cells: np.ndarray) -> bool:
    """Whether cells hold varied phrases, as opposed to categories or codes."""
    sample = cells[:: 1 + len(cells) // 1000]
    length = np.mean([len(re.split(r"(?:[\s,;|]|_(?=[^\W\d]))+", cell)) for cell in sample])
    is_varied = len(set(cells)) > min(len(cells) / 2, MAX_CATEGORIES)
    return bool(length >= 4 or (length >= 1.5 and is_varied))


def _filled(values: np.ndarray, scale: bool) -> np.ndarray:
    """Fill gaps with the median, and keep a column of large numbers from drowning the rest."""
    values = np.where(np.isnan(values), np.nanmedian(values), values)
    if not scale or np.abs(values).max() <= 1:
        return values
    return (values - values.min()) / (np.ptp(values) or 1)


def _words_or_categories(cells: np.ndarray, heading: str) -> tuple[Any, list[str]]:
    from sklearn.feature_extraction.text import TfidfVectorizer  # scikit-learn is slow to import
    from sklearn.preprocessing import OneHotEncoder

    if any(map(WORD.search, cells)) and _is_prose(cells[cells != ""]):
        words = TfidfVectorizer(max_features=MAX_WORDS, token_pattern=WORD.pattern)
        block = words.fit_transform(cells)
        return block, [f"{heading}: {word}" for word in words.get_feature_names_out()]
    encoder = OneHotEncoder(max_categories=MAX_CATEGORIES)
    block = encoder.fit_transform(np.array(one_spelling(cells), object)[:, None])
    values = [name.removeprefix("x0_") for name in encoder.get_feature_names_out()]
    names = [f"{heading}={value.replace('infrequent_sklearn', '(rare)')}" for value in values]
    filled = np.flatnonzero(np.array(values) != "")
    return block[:, filled], [names[place] for place in filled]
