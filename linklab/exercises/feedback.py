"""A short verdict, shown as a coloured card."""

import re
from dataclasses import dataclass
from html import escape

LOOKS = {
    "correct": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "blank": ("✎ Your turn.", "#98A1AB"),
    "hint": ("Hint", "#56B4E9"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A message, in which `backticks` mark code, and any details to show beneath it."""

    status: str
    message: str
    details: str = ""

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][0]} {self.message}\n{self.details}".strip()

    def _repr_html_(self) -> str:
        heading, colour = LOOKS[self.status]
        message = re.sub(r"`(.+?)`", r"<code>\1</code>", escape(self.message))
        details = f'<pre style="margin:8px 0 0;background:none">{escape(self.details)}</pre>'
        # Lab keeps only plain colours in the styles of a notebook that has not been run.
        style = f"border-left:4px solid {colour};padding:8px 12px;max-width:810px"
        return (
            f'<div class="mathjax_ignore tex2jax_ignore" style="{style};background:{colour}1F">'
            f"<b>{heading}</b> {message}{details if self.details else ''}</div>"
        )
