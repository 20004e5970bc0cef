"""Every lesson as the site and the slides present it. tests/browser opens the pages."""

import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from linklab.publishing import reading, slides
from linklab.publishing.pages import prose_html
from linklab.publishing.publish import lessons

every_lesson = pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)


def texts(blocks):
    for block in blocks:
        if block.kind == "answer":
            yield from texts(block.more)
        elif block.kind == "exercise":
            yield from block.more.hints
        elif block.kind in ("heading", "prose", "question"):
            yield block.text


def test_what_needs_a_kernel_is_left_out(tmp_path):
    text = """# Title

Stays. Run the
cell now. So does this<!--check 1 -->.

Goes whole.<!--notebook-->

## Troubles<!--notebook-->

### Inner

Goes too.

## Next

- Kept.
- Press **Shift+Enter**."""
    nbformat.write(new_notebook(cells=[new_markdown_cell(text)]), tmp_path / "01_toy.ipynb")
    blocks = reading.read(tmp_path / "01_toy.ipynb").blocks
    assert list(texts(blocks)) == ["Stays. So does this.", "## Next", "- Kept."]


@every_lesson
def test_every_formula_is_typeset_and_nobody_is_told_to_run_a_cell(path):
    for text in texts(reading.read(path).blocks):
        html = str(prose_html(text))
        assert "<code>$" not in html and "<!--" not in html, text
        shown = re.sub(r"<code>.*?</code>|<pre.*?</pre>|<.*?>", "", html, flags=re.DOTALL)
        assert not re.search(r"\\[a-z]+|\$|\*\*", shown), text
        assert not re.search(r"(?i)\b(re)?run\b[^.]{0,25}\bcells?\b|\bkernel (stops|has)", shown), (
            text
        )


@every_lesson
def test_a_deck_has_the_hook_an_example_and_each_question_before_its_answer(path):
    lesson = reading.read(path)
    deck = list(slides.deck(lesson))
    roles = " ".join(slide.role for slide in deck)
    assert roles.startswith("hook") and "example" in roles
    assert roles.endswith("recap") or path == lessons()[0]
    asked = [block for block in lesson.blocks if block.kind == "question"]
    assert sum("**Question" in block.text for s in deck for block in s.blocks) == len(asked)
    n_explorers = sum(block.kind == "explorer" for block in lesson.blocks)
    assert len(re.findall("question explorer answer", roles)) == n_explorers > 0
