"""From a file to rows of text cells, exactly as typed. Row i of the result is row i + 1 there."""

import csv
import gzip
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import IO
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from helpers.core.tables.questions import Question, Reading
from helpers.core.tables.text import as_text

Rows = list[tuple[str, ...]]

MAX_BYTES = 250_000_000  # after decompression
MAX_CELLS = 50_000_000
WORKBOOKS = (".xlsx", ".xlsm")
ENCODINGS = {"cp1252": "Excel's CSV in western Europe and the Americas", "utf-16": "Unicode Text"}
SAMPLE = 200  # lines that decide the separator


@dataclass(frozen=True)
class Member:
    """A file in a zip, which opens as a Path does."""

    archive: Path
    inside: str

    @property
    def name(self) -> str:
        return Path(self.inside).name

    def open(self, _mode: str) -> IO[bytes]:
        with ZipFile(self.archive) as archive:  # it stays open until the member is closed
            return archive.open(self.inside)


def suffix(path: Path | Member) -> str:
    """The part of a file's name that tells its format."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_size(name: str, size: int, limit: int, unit: str) -> None:
    """Refuse input that is past a limit."""
    if size > limit:
        raise ValueError(
            f"{name} is past the limit of {limit:,} {unit}. "
            "Read a part of it, or give arrays to Graph.from_links."
        )


def read_text(path: Path | Member, encoding: str) -> str:
    """The text of a plain or gzipped file, with every kind of line end as a newline."""
    try:
        with path.open("rb") as raw:
            file = gzip.open(raw) if path.name.lower().endswith(".gz") else raw  # noqa: SIM115
            file.seek(MAX_BYTES)  # finds the size of gzipped text without holding it
            check_size(path.name, MAX_BYTES + len(file.read(1)), MAX_BYTES, "bytes of text")
            file.seek(0)
            text = file.read().decode(encoding)
    except (gzip.BadGzipFile, BadZipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path.name} is not a whole gzip or zip. Get a fresh copy.") from error
    except LookupError:
        raise ValueError(f'encoding={encoding!r} is not an encoding, as "cp1252" is.') from None
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Question(
            f"{path.name} is not {encoding.upper().removesuffix('-SIG')} text. Save it as UTF-8, "
            "or name its encoding.",
            [
                Reading({"encoding": name}, use)
                for name, use in ENCODINGS.items()
                if name != encoding
            ],
        )
    return normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")


def read_sheets(path: Path) -> dict[str, Rows]:
    """The rows of each sheet that holds anything."""
    from openpyxl import load_workbook  # slow to import

    sheets: dict[str, Rows] = {}
    n_cells = 0
    try:
        with path.open("rb") as file, ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_size(path.name, size, MAX_BYTES, "bytes of text")
        with path.open("rb") as file:
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record too small a size
                rows = sheets[sheet.title] = []
                for row in sheet.values:
                    n_cells += len(row) or 1
                    check_size(path.name, n_cells, MAX_CELLS // 5, "cells")
                    rows.append(tuple(map(as_text, row)))
                width = max(map(len, rows), default=0)
                check_size(path.name, width * len(rows), MAX_CELLS, "cells")
                rows[:] = [row + ("",) * (width - len(row)) for row in rows]
    except OSError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise ValueError(f"{path.name} cannot be read as an xlsx workbook: {error}") from error
    return {title: rows for title, rows in sheets.items() if any(map(any, rows))}


def find_separator(text: str, name: str) -> str:
    """The character that splits the first lines most evenly; " " stands for any whitespace."""
    found = (line[0][:100_000] for line in re.finditer(r".+", text))  # csv refuses longer cells
    kept = (line for line in found if not re.match(r"\s*+([#%]++(\s|$)|$)", line))
    lines = list(islice(kept, SAMPLE))
    evenness, ends = {}, {}
    for sep in "\t;|,":
        try:
            rows = list(csv.reader(lines, delimiter=sep, skipinitialspace=True))
        except csv.Error:
            continue
        body = rows[len(rows) // 2 :]  # below any title
        if 2 * sum(len(row) > 1 for row in body) >= len(body) > 0:
            evenness[sep] = Counter(len(row) for row in rows if len(row) > 1).most_common(1)[0][1]
            ends[sep] = "".join(cell for row in body for cell in row[:2])
    best = [sep for sep in evenness if evenness[sep] == max(evenness.values())]
    # In "a,b,x;y" and in "a;b;0,5", the right separator leaves no other in the names.
    best = sorted(best, key=lambda sep: any(other in ends[sep] for other in best))
    # Spaces do the work in "1 2 0,5" and "a b {'x': 1, 'y': 2}", and beside tabs in some lists.
    spaced: object = all(
        re.match(r"\s*(\d+ +\d+\s|[^\s,;|]+ [^\s,;|]+ [-\d{])", line) for line in lines
    )
    mixed = best == ["\t"] and not any(" " in line.strip() for line in lines if "\t" in line)
    mixed = mixed and len({len(line.split()) for line in lines}) == 1 and "\t\t" not in text
    # In "a b;c;d" under "name friends", the marks are inside a cell.
    is_ragged = best and evenness[best[0]] < 0.8 * len(lines) and best != ["\t"]
    spaced = (
        spaced
        or all(re.fullmatch(r'[^\s,;|]+ ("[^"]*"|\S+)', line) for line in lines)
        and is_ragged
    )
    is_list = suffix(Path(name)) not in (".csv", ".tsv")
    return " " if not best or (is_list and (spaced or mixed)) else best[0]


def _without_comments(text: str, sep: str) -> str:
    """The text with its comments blanked. C# is a name, and so is #art in a network of tags."""
    # Comments are mostly at the top of a long file, so search no further than the last mark.
    end = len(text) if '"' in text else (text + "\n").index("\n", max(map(text.rfind, "#%{")))
    if sep == " ":
        has_tags = re.search(r"(?m)^ *(#\S+|[^#%\s]\S*) +#\w", text[:end])
        comment = r"(^| )[#%]+( .*|$)| \{.*\} *$" + ("" if has_tags else r"|^ *[#%].*")
    else:
        comment = rf"^ *[#%]+(( |$).*|[^\n{re.escape(sep)}]*$)"
    quoted = rf'(?<![^\n{re.escape(sep)}])"[^"]*(?:""[^"]*)*"'
    return re.sub(f"(?m)({quoted})|{comment}", r"\1", text[:end]) + text[end:]


def split_rows(text: str, sep: str, name: str) -> Rows:
    """Split text into cells. A comment, or a Markdown fence, becomes an empty row."""
    if sep in (" ", r"\s+"):
        sep, text = " ", text.replace("\t", " ")
    elif len(sep) != 1:
        raise ValueError(f'sep must be one character, or " " for any whitespace, not {sep!r}.')
    check_size(name, text.count("\n"), MAX_CELLS // 5, "lines")
    check_size(name, text.count("\n") + text.count(sep), MAX_CELLS, "cells")
    text = re.sub(r"(?m)^```\w* *$", "", text) if "```" in text else text  # pasted with its fence
    if any(mark in text for mark in "#%{"):
        text = _without_comments(text, sep)
    if sep == " ":
        text = re.sub(r"(?m)(?<! ) +$", "", text) if " \n" in text + "\n" else text
    elif '" ' in text:
        text = re.sub(rf'(?m)" +(?={re.escape(sep)}|$)', '"', text)
    # Strict, because an unclosed quote would otherwise swallow the rows below it.
    reader = csv.reader(StringIO(text), delimiter=sep, skipinitialspace=True, strict=True)
    rows: Rows = []
    try:
        rows.extend(tuple(map(str.strip, row)) for row in reader)
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} of {name} has a stray or unclosed quotation mark ({error}). "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None
    return rows
