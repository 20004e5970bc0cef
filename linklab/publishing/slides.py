"""A deck for each lesson: its hook, worked example, questions, pictures, answers and recap."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from pathlib import Path

from linklab.publishing.pages import write_pages
from linklab.publishing.reading import SENTENCE_END, Block, Lesson, level

LINES, LETTERS = 13.5, 66  # what a slide holds, in type that the back row can read
FRONT_MATTER = ("Objectives", "Notation")
PICTURES = ("picture", "explorer")


@dataclass(frozen=True)
class Slide:
    role: str  # hook, objectives, example, question, explorer, answer or recap
    heading: str
    blocks: list[Block]


def export(lessons: list[Lesson], frames: Mapping[str, Path], folder: Path) -> Path:
    """Write the decks, and return the page that lists them."""
    decks = {lesson.name: {"lesson": lesson, "slides": list(deck(lesson))} for lesson in lessons}
    write_pages("deck.html", decks, frames, folder)
    write_pages("decks.html", {"index": {"lessons": lessons}}, {}, folder)
    return folder / "index.html"


def deck(lesson: Lesson) -> Iterator[Slide]:
    """The lesson's slides, in its own order and its own words."""
    hook, *sections = _sections(lesson)
    example = next((heading for heading, _ in sections if heading not in FRONT_MATTER), None)
    yield from _slides("hook", *hook)
    for heading, blocks in sections:
        if heading in ("Objectives", "Recap"):
            yield from _slides(heading.lower(), heading, blocks)
            continue
        worked = list(takewhile(_is_worked, blocks)) if heading == example else []
        yield from _slides("example", heading, worked)
        yield from _questions(heading, blocks, len(worked))


def _sections(lesson: Lesson) -> list[tuple[str, list[Block]]]:
    sections: list[tuple[str, list[Block]]] = [(lesson.title, [])]
    for block in lesson.blocks:
        if level(block) == 2:
            sections.append((block.text.lstrip("# "), []))
        else:
            sections[-1][1].append(block)
    return sections


def _is_worked(block: Block) -> bool:
    return block.kind != "question" and not block.text.startswith("### Exercise")


def _questions(heading: str, blocks: list[Block], start: int) -> Iterator[Slide]:
    """Each question after what sets it up, then the pictures that settle it, then its answer."""
    is_open = False
    for place, block in enumerate(blocks[start:], start):
        if block.kind == "question":
            earlier = reversed(blocks[start:place])
            setting = list(takewhile(lambda before: before.kind == "prose", earlier))[::-1]
            yield from _slides("question", heading, [*setting[-3:], block])
            is_open = True
        elif block.kind == "explorer" or (block.kind == "picture" and is_open):
            yield Slide(block.kind, heading, [block])
        elif block.kind == "prose" and is_open:
            yield from _slides("question", heading, [block])
        elif block.kind == "answer":
            yield from _slides("answer", block.text, block.more)
            is_open = False


def _slides(role: str, heading: str, blocks: list[Block]) -> Iterator[Slide]:
    """As few slides as will hold the text. A picture has one to itself, and code has none."""
    held: list[Block] = []
    for block in chain.from_iterable(map(_parts, blocks)):
        if held and sum(map(_lines, [*held, block])) > LINES:
            yield Slide(role, heading, held)
            held = []
        held.append(block)
    if held:
        yield Slide(role, heading, held)


def _parts(block: Block) -> Iterator[Block]:
    """The block, cut between items or sentences if it is too long for one slide."""
    if block.kind in PICTURES or block.kind in ("prose", "question") and _lines(block) <= LINES:
        yield block
    elif block.kind in ("prose", "question"):
        head, joint = "", "\n"
        if block.text.startswith("|"):
            first, rule, *parts = block.text.splitlines()
            head = f"{first}\n{rule}\n"
        elif re.match(r"- |\d\. ", block.text):
            parts = re.split(r"\n(?=- |\d\. )", block.text)
        else:
            parts, joint = SENTENCE_END.split(block.text), " "
        if len(parts) == 1:
            yield block
        for half in (parts[: len(parts) // 2], parts[len(parts) // 2 :]) if len(parts) > 1 else ():
            yield from _parts(replace(block, text=head + joint.join(half)))


def _lines(block: Block) -> float:
    """About how many lines the block takes, with the gap after it."""
    if block.kind in PICTURES:
        return LINES
    if block.text.startswith("$$"):
        return 3
    text = re.sub(r"\]\(.*?\)|\\[a-zA-Z]+|[$*`{}]", "", block.text)
    items = re.split(r"\n(?=\||- |\d\. )", text)
    return sum(len(item) // LETTERS + 1.2 for item in items) + 0.3
