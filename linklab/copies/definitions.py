"""Keep a student's code running when the lesson stops defining a name that the code uses."""

import ast
import re
from symtable import SymbolTable, symtable

from linklab.copies.notebooks import Cell, code_cell

HEADING = "# From an earlier version of this lesson, because your next cell uses it."


def with_definitions(cells: list[Cell], original: list[Cell], lesson: list[Cell]) -> list[Cell]:
    """The cells, with the original's statements put before any of a student's that need them."""
    earlier = [statement for cell in original for statement in _code(cell)]
    names_in = [_names(statement) for statement in earlier]
    lessons_own = {cell["source"] for cell in lesson}
    defined: set[str] = set()
    result = []
    for cell in cells:
        binds, uses = _names("\n".join(_code(cell)))
        missing = set() if cell["source"] in lessons_own else uses - defined - binds
        needed: list[str] = []
        for statement, (its_binds, its_uses) in zip(earlier[::-1], names_in[::-1], strict=True):
            if its_binds & missing:
                needed.insert(0, statement)
                missing |= its_uses - defined
        if needed:
            result.append(code_cell("\n".join([HEADING, *needed])))
        result.append(cell)
        defined |= binds | _names("\n".join(needed))[0]
    return result


def statements(source: str) -> list[str]:
    """The top-level statements of a cell, apart from magics. There are none if it is not Python."""
    source = re.sub(r"(?m)^(?:%%?time(?:it)?\b *|[%!].*)", "", source)
    try:
        symtable(source, "cell", "exec")
    except (SyntaxError, ValueError):
        return []
    return [ast.unparse(statement) for statement in ast.parse(source).body]


def _code(cell: Cell) -> list[str]:
    return statements(cell["source"]) if cell["cell_type"] == "code" else []


def _names(source: str) -> tuple[set[str], set[str]]:
    """The global names that code binds, and those that it uses."""

    def used(scope: SymbolTable) -> set[str]:
        here = {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
        return here.union(*map(used, scope.get_children()))

    top = symtable(source, "cell", "exec")
    return {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}, used(
        top
    )
