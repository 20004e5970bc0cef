"""CSV files that are safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

FORMULA = re.compile(r"[\t\r]|\s*([=+@]|-(?!\d+(\.\d+)?\Z))")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a table without its index. An apostrophe keeps text such as =SUM(A1) from running."""
    # The byte-order mark tells Excel that this is UTF-8.
    table.map(_inert).rename(columns=_inert).to_csv(
        path, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
