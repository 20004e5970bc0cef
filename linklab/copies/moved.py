"""Rewrite older notebooks' imports, by the table in moved.toml.

A cell may hold magics or half-written code, which Python's parser refuses. So a pattern finds the
import statements, and only they are parsed. Everything else stays as it was typed.
"""

import ast
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MODULES: dict[str, str] = _TABLE["modules"]
NAMES: dict[str, str] = _TABLE["names"]

COMMENT = r"\#[^\r\n]*"
PIECE = re.compile(
    rf"""
    {COMMENT}
    | (?P<triple>'{{3}}|"{{3}}) (?:\\.|[^\\])*? (?P=triple)
    | (?P<quote>['"]) (?:\\.|[^\\\n])*? (?P=quote)
    | (?P<statement> \b (?:from[ \t]+[\w.]+[ \t]+)? import\b
        (?: [ \t]* \( (?:{COMMENT}|[^)\#])*+ \) | (?: [ \t]* (?:[\w.,*]|\\\r?\n) )+ ) )
    | (?P<dotted> (?<![\w.]) \w+ (?:\.\w+)+ )
    """,
    re.VERBOSE | re.DOTALL,
)


def new_path(path: str) -> str:
    """Where a dotted name is now. The longest beginning that has moved decides.

    >>> new_path("helpers.plots.icclp.anything")
    'linklab.lessons.icclp.figures.anything'
    """
    parts = path.split(".")
    for length in range(len(parts), 0, -1):
        start = ".".join(parts[:length])
        if moved := NAMES.get(start) or MODULES.get(start):
            return ".".join([moved, *parts[length:]])
    return path


def rewrite_imports(source: str) -> str:
    """One cell's code, importing from the new places and binding the same names as before.

    >>> rewrite_imports("from helpers.course.exercises import icclp as exercises")
    'from linklab.lessons.icclp import exercises'
    """
    return rewrite_cells([source])[0]


def rewrite_cells(sources: Sequence[str]) -> list[str]:
    """The same for a notebook's code cells, where one may use a module that another imported."""
    imported = {"helpers": "helpers"}
    for source in sources:
        for piece in PIECE.finditer(source):
            if statement := _parse(piece):
                imported |= _bindings(statement)
    return [_rewrite(source, imported) for source in sources]


def _parse(piece: re.Match[str]) -> ast.Import | ast.ImportFrom | None:
    try:
        (statement,) = ast.parse(piece["statement"] or "").body
    except (SyntaxError, ValueError):
        return None
    return statement if isinstance(statement, ast.Import | ast.ImportFrom) else None


def _bindings(statement: ast.Import | ast.ImportFrom) -> dict[str, str]:
    """The dotted path behind each name that a statement binds."""
    if isinstance(statement, ast.Import):
        return {alias.asname: alias.name for alias in statement.names if alias.asname}
    module = "." * statement.level + (statement.module or "")
    return {alias.asname or alias.name: f"{module}.{alias.name}" for alias in statement.names}


def _rewrite(source: str, imported: Mapping[str, str]) -> str:
    needed = set()
    present = {piece["statement"] for piece in PIECE.finditer(source)}

    def replace(piece: re.Match[str]) -> str:
        if statement := _parse(piece):
            lines = _new_statements(statement, present)
            if lines == [ast.unparse(statement)]:
                return piece[0]
            before = source[: piece.start()].rpartition("\n")[2]
            between = "; " if before.strip() else f"\n{before}"
            return "  ".join([between.join(lines), *re.findall(COMMENT, piece[0])])
        first, dot, rest = (piece["dotted"] or "").partition(".")
        if first not in imported:
            return piece[0]
        path = new_path(imported[first] + dot + rest)
        if path == new_path(imported[first]) + dot + rest:
            return piece[0]
        needed.add(f"import {_module_of(path)}\n")  # as for explorers.ClubExplorer
        return path

    rewritten = PIECE.sub(replace, source)
    magic, code = re.findall(r"(\s*%%.*\n)?((?s:.*))", rewritten)[0]
    return magic + "".join(sorted(line for line in needed if line not in code)) + code


def _module_of(path: str) -> str:
    """The module in which a path that has moved now begins."""
    modules = [*MODULES.values(), *(name.rpartition(".")[0] for name in NAMES.values())]
    return max((module for module in modules if f"{path}.".startswith(f"{module}.")), key=len)


def _new_statements(statement: ast.Import | ast.ImportFrom, present: set[str]) -> list[str]:
    """What replaces a statement, in a cell that has the `present` statements."""
    if isinstance(statement, ast.Import):
        names = [ast.alias(new_path(alias.name), alias.asname) for alias in statement.names]
        for old, new in zip(statement.names, names[:], strict=True):
            if not old.asname and old.name.split(".")[0] != new.name.split(".")[0]:
                names.append(ast.alias("helpers"))  # which the old statement bound as well
        return [ast.unparse(ast.Import(names))]

    bindings = _bindings(statement)
    if all(new_path(path) == path for path in bindings.values()) and "*" not in bindings:
        return [ast.unparse(statement)]
    for old_name in NAMES:
        module, _, name = old_name.rpartition(".")
        if bindings.get("*") == f"{module}.*":
            bindings[name] = old_name
    by_module: dict[str, list[str]] = {}
    for bound, path in bindings.items():
        module, _, name = new_path(path).rpartition(".")
        by_module.setdefault(module, []).append(name if name == bound else f"{name} as {bound}")
    first, *others = [f"from {key} import {', '.join(names)}" for key, names in by_module.items()]
    return [first, *(line for line in others if line not in present)]
