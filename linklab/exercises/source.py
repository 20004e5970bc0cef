"""A solution as a student would write it: with its imports, and without type annotations."""

import ast
import inspect
from collections.abc import Callable
from typing import Any


def as_pasted(function: Callable[..., Any]) -> str:
    """The function's text, after an import for each outside name that it uses."""
    text = inspect.getsource(inspect.getmodule(function))  # type: ignore[arg-type]
    module = ast.parse(text)
    definition = next(
        node
        for node in module.body
        if isinstance(node, ast.FunctionDef) and node.name == function.__name__
    )
    header = f"def {function.__name__}({', '.join(inspect.signature(function).parameters)}):"
    lines, start = text.splitlines(), definition.body[0].lineno - 1
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    used = {
        node.id
        for statement in definition.body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name)
    }
    imports = []
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in used]
            imports += [ast.unparse(node)] if node.names else []
    body = lines[start : definition.end_lineno]
    return "\n".join([*imports, *["", ""] * bool(imports), header, *body, ""])
