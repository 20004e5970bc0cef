"""The instructor's spreadsheets, read exactly as typed, and files that are written whole or not."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pandas as pd

from helpers.files import cells
from helpers.files.spreadsheets import FORMULA, write_csv

Rows = dict[int, list[str]]  # by row number


@dataclass(frozen=True)
class Table:
    header: list[str]  # empty if none was found
    top: int  # the header's row number
    rows: Rows  # all the others, above it and below

    @property
    def below(self) -> Rows:
        return {number: row for number, row in self.rows.items() if number > self.top}


def heading_key(heading: str) -> str:
    """A heading without its case and punctuation.

    >>> heading_key("Student_ID:")
    'student id'
    """
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> Table:
    """The table under the first row whose keys pass for a header."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    with _unless_locked(path):
        is_workbook = path.suffix.lower() in cells.WORKBOOKS
        table = next(iter(cells.read_sheets(path).values()), []) if is_workbook else _read_csv(path)
    rows = {
        number: [re.sub(f"^'(?={FORMULA.pattern})", "", cell.strip()) for cell in row]
        for number, row in enumerate(table, 1)
        if "".join(row).strip()
    }
    for top, header in rows.items():
        if is_header([heading_key(cell) for cell in header]):
            others = {number: row for number, row in rows.items() if row != header}
            for number, row in others.items():
                if number > top and any(row[len(header) :]):
                    raise ValueError(
                        f"Row {number} of {path.name} has more cells than the header. "
                        "Put quotes round a cell that holds the separator."
                    )
                row += [""] * (len(header) - len(row))
            return Table(header, top, others)
    return Table([], 0, rows)


def _read_csv(path: Path) -> list[list[str]]:
    """The rows, split at the separator that most of them hold. No line is taken for a comment."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(f'Save {path.name} as "CSV UTF-8": it is something else.')
    text = re.sub(r"\Asep=.\n", "\n", text)  # a hint for Excel
    lines = re.sub(r'"[^"]*"', "", text).split("\n")
    separator = max(
        ",;\t|", key=lambda sep: (sum(sep in line for line in lines), "".join(lines).count(sep))
    )
    rows: list[list[str]] = []
    try:  # strict, because an unclosed quote would swallow the rows below it
        text = re.sub(rf'(?m)(?<!")" +(?=[{separator}]"|$)', '"', text)
        rows.extend(
            csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} of {path.name} has a stray or unclosed quotation mark. "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from error
    return rows


def write_table(path: Path, rows: list[list]) -> None:
    """Write a header and rows, with whole numbers whole."""
    texts = [[f"{cell:g}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    width = max(map(len, texts))
    header, *body = (row + [""] * (width - len(row)) for row in texts)
    with replacing(path) as partial:
        write_csv(pd.DataFrame(body, columns=header, dtype=object), partial)


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(
            content.encode(errors="replace") if isinstance(content, str) else content
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file that then takes this one's place, so that an interruption never leaves half."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        with _unless_locked(path):
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _unless_locked(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise ValueError(
            f"{path} is open in another program, such as Excel, or is protected. "
            "Save and close it, then run the same command again."
        ) from error


def to_number(text: str) -> float | None:
    """A platform's number, whose last point or comma is the decimal one.

    >>> to_number("20,00"), to_number("1,000.50"), to_number("EX")
    (20.0, 1000.5, None)
    """
    if not re.fullmatch(r"\d+([.,]\d+)*", text):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
