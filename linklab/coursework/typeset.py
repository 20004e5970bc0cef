"""Markdown with LaTeX as inert HTML. Formulas become MathML, which needs no script or network."""

import html
import re
from typing import Any
from xml.etree import ElementTree

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

FORMULA = re.compile(
    r"""
    (?P<ticks>`+) .+? (?P=ticks) | \\\$
    | \$\$ (?P<block>.+?) \$\$ | \\{1,2}\[ (?P<bracketed>.+?) \\{1,2}\]
    | (?P<environment> \\begin\{ (?P<name>[a-z]+\*?) \} .+? \\end\{ (?P=name) \} )
    | \$ (?P<inline> (?:\\.|(?!\n\n)[^$\\])+ ) \$ | \\{1,2}\( (?P<rounded>.+?) \\{1,2}\)
    """,
    re.VERBOSE | re.DOTALL,
)
PLACE = re.compile("\ue000(\\d+)\ue001")  # private characters, which Markdown passes by
# Those that only arrange. Others could link, load, colour or hide.
ATTRIBUTES = """accent accentunder columnalign display displaystyle fence form largeop linethickness
    lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy width"""


class Renderer(mistune.HTMLRenderer):
    """Puts formulas back into running text. Links and pictures fetch nothing."""

    def __init__(self, formulas: list[re.Match]) -> None:
        super().__init__(escape=True)
        self.formulas = formulas

    def text(self, text: str) -> str:
        return PLACE.sub(lambda place: _mathml(self.formulas[int(place[1])]), html.escape(text))

    def link(self, text: str, url: str, title: Any = None) -> str:
        return text if text == html.escape(url) else f"{text} ({html.escape(url)})"

    def image(self, text: str, url: str, title: Any = None) -> str:
        is_pasted = url.startswith("attachment:")
        return (
            f"<em>[picture {'below' if is_pasted else 'not handed in: ' + html.escape(url)}]</em>"
        )

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<p><strong>{text}</strong></p>"  # a heading on these pages starts a new answer


def typeset(text: str, renderer: type[Renderer] = Renderer) -> Markup:
    """Formulas are lifted out first, or Markdown would take their underscores and backslashes."""
    formulas: list[re.Match] = []

    def lift(match: re.Match) -> str:
        if not _latex(match):
            return match[0]
        formulas.append(match)
        return f"\ue000{len(formulas) - 1}\ue001"

    lifted = FORMULA.sub(lift, re.sub("[\ue000\ue001]", "", text))
    markdown = mistune.create_markdown(renderer=renderer(formulas), plugins=["table"])
    page = str(markdown(lifted))
    return Markup(PLACE.sub(lambda place: html.escape(formulas[int(place[1])][0]), page))


def _latex(match: re.Match) -> str:
    kinds = ["block", "bracketed", "environment", "inline", "rounded"]
    return next(filter(None, map(match.group, kinds)), "")


def _mathml(match: re.Match) -> str:
    """The formula typeset or, if it cannot be, exactly as typed."""
    is_inline = match["inline"] or match["rounded"]
    latex = re.sub(r"\\(begin|end)\{equation\*?\}", "", _latex(match))
    latex = re.sub(r"(\\(?:begin|end)\{)(aligned|align|eqnarray\*?)\}", r"\1align*}", latex)
    latex = re.sub(r"\\arg(?![a-zA-Z])", r"\\operatorname{arg}", latex)
    latex = re.sub(r"\\nonumber\b|\\label\{[^{}]*\}", "", latex)  # which print nothing
    try:
        bare = re.sub(r"\\.", "", latex)
        if "%" in bare or bare.count("{") != bare.count("}"):  # a part would vanish silently
            raise ValueError(latex)
        math = convert_to_element(latex, display="inline" if is_inline else "block")
    except Exception:  # the converter's errors share no class
        return f"<code>{html.escape(match[0])}</code>"
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
        kept = set(element.attrib) & set(ATTRIBUTES.split())
        element.attrib = {name: element.attrib[name] for name in sorted(kept)}
    formula = ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)
    return f'<span class="formula" title="{html.escape(match[0])}">{formula}</span>'
