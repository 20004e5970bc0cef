"""Cells and headings as text: comparing them, finding them, and quoting them in a message."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

GAPS = {"?", "na", "n/a", "#n/a", "nan", "null", "<na>"}  # as programs write "no value"


def as_text(cell: Any) -> str:
    """A cell as text, so that 7, 7.0 and " 7" are one name and every kind of blank is ""."""
    if isinstance(cell, str):
        return normalize("NFC", cell.strip()).replace("\xa0", " ")
    if pd.isna(cell) is True:
        return ""
    is_whole = isinstance(cell, float | np.floating) and float(cell).is_integer()
    return str(int(cell) if is_whole else cell)


def one_spelling(cells: Collection[str]) -> list[str]:
    """Give Smoker and smoker the commoner spelling. Two-letter codes, as Aa and AA, stay apart."""
    commonest: dict[str, str] = {}
    spelling = {
        cell: commonest.setdefault(normalize("NFKC", cell).lower().removesuffix("."), cell)
        for cell, _ in Counter(cells).most_common()
        if len(cell) != 2 or cell.lower() == "no"
    }
    return [spelling.get(cell, cell) for cell in cells]


def plain(heading: Any) -> str:
    """A column's name without case, spaces or punctuation, for matching."""
    return re.sub(r"[\W_]", "", str(heading).casefold())


def listing(items: Any, most: int = 8) -> str:
    """The first few items, for a message."""
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(repr(str(item)[:60]) for item in items[:most]) + more


def in_order(names: Iterable[str]) -> list[str]:
    """Sort text, with whole numbers by value, so that the order of a file's rows does not count."""
    names = sorted(names)
    return sorted(names, key=len) if all(name.isdigit() for name in names) else names


def find_column(table: pd.DataFrame, wanted: Any, argument: str) -> Any:
    """The column with that name, in any case, or at that position."""
    columns = list(table.columns)
    if wanted in columns:
        return wanted
    if type(wanted) is int and -len(columns) <= wanted < len(columns):
        return columns[wanted]
    alike = [column for column in columns if plain(column) == plain(wanted)]
    if len(alike) != 1:
        raise ValueError(
            f"{argument}={wanted!r} does not name one column. "
            f"The columns are: {listing(columns, 30) or 'none'}."
        )
    return alike[0]


def several(given: Any) -> list[Any]:
    """An argument that takes one value or a list of them, as a list."""
    return list(given) if pd.api.types.is_list_like(given) else [given]
