"""A lesson as a list of blocks for somebody without a kernel. The site and the slides share it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

# A paragraph, or a heading's whole section, that makes sense only in JupyterLab.
MARK = "<!--notebook-->"
# A sentence that says one of these things is left out too.
NEEDS_A_KERNEL = re.compile(
    r"\brun (?:the|this|that|each|every|its) (?:\w+ )?cells?\b|\bRun (?:▸|→|All)|Shift\+Enter"
    r"|\b(?:in|into) a (?:new )?cell\b|\.hint\(\)|\.solution\(\)|\?\?`|\*\*(?:New seed|Reset)\*\*",
    re.IGNORECASE,
)
SENTENCE_END = re.compile(r"(?:(?<=[a-z0-9)`*$][.?!])|(?<=[.?!]\)))\s+(?=[A-Z`*(\[])")
ANSWER = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)


@dataclass(frozen=True)
class Block:
    """A heading, prose, question, answer, code, exercise, output, picture or explorer."""

    kind: str
    text: str = ""
    more: Any = None  # an answer's blocks, an Exercise, a picture's data, or a cell's number


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    blocks: list[Block]


def read(path: Path) -> Lesson:
    """The lesson's text with its stored outputs."""
    blocks: list[Block] = []
    for number, cell in enumerate(nbformat.read(path, as_version=4).cells):
        if cell.cell_type == "markdown":
            blocks += _markdown(cell.source)
        elif cell.cell_type == "code":
            blocks += _code(cell, number, path.stem[3:])
    title, *blocks = _without_notebook_sections(blocks)
    return Lesson(path.stem, title.text.lstrip("# "), blocks)


def is_explorer(output: NotebookNode) -> bool:
    return bool(re.match(r"\w+Explorer\(", output.get("data", {}).get("text/plain", "")))


def level(block: Block) -> int:
    """1 for a title, 2 for a section, and so on. Anything but a heading lies below them all."""
    return len(block.text.split()[0]) if block.kind == "heading" else 99


def _markdown(source: str) -> Iterator[Block]:
    source = re.sub(rf"(?!{MARK})<!--.*?-->", "", source, flags=re.DOTALL)
    before, *answers = ANSWER.split(source)
    yield from _paragraphs(before)
    for summary, inside, after in zip(answers[::3], answers[1::3], answers[2::3], strict=True):
        yield Block("answer", summary, list(_paragraphs(inside)))
        yield from _paragraphs(after)


def _paragraphs(source: str) -> Iterator[Block]:
    for text in map(str.strip, re.findall(r"```.*?```|\S.*?(?=\n\n|\Z)", source, re.DOTALL)):
        if text.startswith("#"):
            yield Block("heading", text)
        elif MARK not in text and (text := _without_commands(text)):
            yield Block("question" if "**Question" in text else "prose", text)


def _without_commands(text: str) -> str:
    if not NEEDS_A_KERNEL.search(" ".join(text.split())):
        return text
    is_list = text.startswith(("|", "- "))
    parts = re.split(r"\n(?=\||- )", text) if is_list else SENTENCE_END.split(text)
    kept = [part for part in parts if not NEEDS_A_KERNEL.search(" ".join(part.split()))]
    return ("\n" if is_list else " ").join(kept)


def _code(cell: NotebookNode, number: int, lesson: str) -> Iterator[Block]:
    if check := re.search(r"^exercises\.(\w+)\.check\(.*", cell.source, re.MULTILINE):
        exercise = getattr(import_module(f"linklab.lessons.{lesson}.exercises"), check[1])
        stub = cell.source[cell.source.index("def ") : check.start()]
        yield Block("exercise", stub.strip(), exercise)
        return
    if cell.metadata.get("notebook_only"):
        return
    shown = [block for output in cell.outputs for block in _output(output, number)]
    if not any(block.kind == "explorer" for block in shown):
        yield Block("code", cell.source, any(block.kind == "output" for block in shown))
    yield from shown


def _output(output: NotebookNode, number: int) -> Iterator[Block]:
    data = output.get("data", {})
    if "image/png" in data:
        about = output.metadata["image/png"]
        kind = "explorer" if is_explorer(output) else "picture"
        yield Block(kind, about["alt"], {"png": data["image/png"], "cell": number} | about)
    elif "text/html" in data:
        if data.get("text/plain"):  # a caption has none, and a picture brings its own
            yield Block("output", "", data["text/html"])
    elif text := output.get("text") or data.get("text/plain"):
        yield Block("output", text)


def _without_notebook_sections(blocks: list[Block]) -> Iterator[Block]:
    skipping_below = 100
    for block in blocks:
        if level(block) <= skipping_below:
            skipping_below = level(block) if MARK in block.text and level(block) < 99 else 100
            if skipping_below == 100:
                yield block
