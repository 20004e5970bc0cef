"""What the site's pages and the slides have in common: templates, prose, code and frames."""

import json
import re
import shutil
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from mistune import HTMLRenderer
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from linklab.coursework.typeset import Renderer, typeset

TEMPLATES = Path(__file__).with_name("templates")


class LessonRenderer(Renderer):
    """The lessons are our own text, so their headings, links and tags take effect."""

    def inline_html(self, html: str) -> str:
        return html

    def block_html(self, html: str) -> str:
        return html

    def block_code(self, code: str, info: str | None = None) -> str:
        return code_html(code) if info == "python" else super().block_code(code, info)

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        anchor = re.sub(r"<.*?>", "", text).strip().replace(" ", "-")  # as JupyterLab names it
        return f'<h{level} id="{escape(anchor)}">{text}</h{level}>'

    def link(self, text: str, url: str, title: Any = None) -> str:
        return HTMLRenderer.link(self, text, re.sub(r"^(\w+)\.ipynb", r"\1.html", url), title)


def prose_html(text: str) -> Markup:
    """Markdown with its formulas typeset. A wide table scrolls by itself."""
    html = str(typeset(text, LessonRenderer))
    return Markup(f'<div class="wide" tabindex="0">{html}</div>' if "<table" in html else html)


def code_html(code: str) -> Markup:
    """Python in colour."""
    coloured = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="code" tabindex="0">{coloured}</pre>')


def write_pages(
    template: str, pages: Mapping[str, dict[str, Any]], frames: Mapping[str, Path], folder: Path
) -> None:
    """Fill the template in for each page, and put the styles, script and frames beside them."""
    folder.mkdir(parents=True, exist_ok=True)
    for asset in [*TEMPLATES.glob("*.css"), *TEMPLATES.glob("*.js")]:
        shutil.copyfile(asset, folder / asset.name)
    colours = HtmlFormatter(style="default").get_token_style_defs(".code")
    (folder / "code.css").write_text("\n".join(colours), encoding="utf-8")
    for name, drawn in frames.items():
        ignored = shutil.ignore_patterns("stamp", "about.json")
        shutil.copytree(drawn, folder / "frames" / name, ignore=ignored, dirs_exist_ok=True)

    def live(lesson: str, cell: int) -> dict[str, Any]:
        about = (frames[lesson] / str(cell) / "about.json").read_text(encoding="utf-8")
        return json.loads(about) | {"folder": f"frames/{lesson}/{cell}"}

    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.globals |= {"prose": prose_html, "code": code_html, "live": live}
    for name, values in pages.items():
        html = environment.get_template(template).render(values)
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
