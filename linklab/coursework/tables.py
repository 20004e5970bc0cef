"""The instructor's spreadsheets: read by their headings, and written so that text stays text."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from helpers.files import cells
from helpers.files.spreadsheets import FORMULA, write_csv


def heading_key(heading: str) -> str:
    """A heading without its case and punctuation.

    >>> heading_key("Student_ID:")
    'student id'
    """
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> tuple[list[str], dict]:
    """The header, and the rows below it by row number. With no header, all the rows."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if cells.suffix(path) in cells.WORKBOOKS:
        table = cells.read_rows(path)
    else:
        try:
            text = cells.read_text(path, "utf-8-sig")
        except ValueError as error:
            raise ValueError(f'Save {path.name} as "CSV UTF-8": it is something else.') from error
        separator = cells.find_separator(text, path.name).replace(" ", ",")
        table = cells.split_rows(text, separator, path.name)
    rows = {
        number: [re.sub(f"^'(?={FORMULA.pattern})", "", cell.strip()) for cell in row]
        for number, row in enumerate(table, 1)
        if "".join(row).strip()
    }
    for top, header in rows.items():
        keys = [heading_key(cell) for cell in header]
        if is_header(keys):
            below = {n: row for n, row in rows.items() if n > top and row != header}
            for number, row in below.items():
                if any(row[len(header) :]):
                    raise ValueError(
                        f"Row {number} of {path.name} has more cells than the header. "
                        "Put quotes round a cell that holds the separator."
                    )
            return header, {
                n: (row + [""] * len(header))[: len(header)] for n, row in below.items()
            }
    return [], rows


def write_table(path: Path, rows: list[list]) -> None:
    """Write a header and rows, with whole numbers whole."""
    body = [[f"{cell:g}" if isinstance(cell, float) else cell for cell in row] for row in rows[1:]]
    with replacing(path) as partial:
        write_csv(pd.DataFrame(body, columns=rows[0], dtype=object), partial)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file that then takes this one's place, so that an interruption never leaves half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    yield (partial := path.with_name(f".{path.name}.partial"))
    try:
        partial.replace(path)
    except PermissionError as error:
        raise ValueError(f"{path} is locked. Close your spreadsheet and run again.") from error
