"""The lessons as static pages, for reading without Python."""

import re
from html import escape
from pathlib import Path

import nbformat
from nbconvert import HTMLExporter

STYLE = """<style>
body.jp-Notebook { max-width: 900px; margin: auto; padding: 0 16px 48px !important; }
.jp-RenderedHTMLCommon { font-size: 16px; }
details { margin-bottom: 1em; }
summary { cursor: pointer; font-weight: bold; }
nav { display: flex; justify-content: space-between; gap: 24px; padding: 16px 0;
  font: 15px var(--jp-content-font-family); }
nav a { color: var(--jp-content-link-color); }
</style>"""


def export(lessons: list[Path], folder: Path) -> Path:
    """Write a page for each lesson from its stored outputs. The first is the index: return it."""
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    notebooks = [nbformat.read(path, as_version=4) for path in lessons]
    titles = [notebook.cells[0].source.splitlines()[0].lstrip("# ") for notebook in notebooks]
    pages = ["index.html", *(f"{path.stem}.html" for path in lessons[1:])]
    folder.mkdir(parents=True, exist_ok=True)
    for i, notebook in enumerate(notebooks):
        _describe_pictures(notebook)
        html = exporter.from_notebook_node(notebook)[0]
        for path, page in zip(lessons, pages, strict=True):
            html = html.replace(f'href="{path.name}', f'href="{page}')
        steps = {i - 1: "← {}", 0: "{}", i + 1: "{} →"}
        links = [
            f'<a href="{pages[j]}">{label.format(escape(titles[j]))}</a>'
            for j, label in steps.items()
            if 0 <= j < len(pages) and j != i
        ]
        nav = f"<nav>{''.join(links)}</nav>"
        html = re.sub("<title>.*?</title>", "", html, count=1)
        html = html.replace("</head>", f"<title>{escape(titles[i])}</title>{STYLE}</head>", 1)
        html = html.replace("<main>", f"{nav}<main>", 1).replace("</main>", f"</main>{nav}", 1)
        (folder / pages[i]).write_text(html, encoding="utf-8")
    return folder / pages[0]


def _describe_pictures(notebook: nbformat.NotebookNode) -> None:
    """Write each picture as HTML, because the exporter would drop its alt text."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if about := output.get("metadata", {}).get("image/png"):
            source = f"data:image/png;base64,{output.data['image/png']}"
            size, alt = about.get("width", ""), escape(about.get("alt", ""))
            output.data = {"text/html": f'<img alt="{alt}" width="{size}" src="{source}">'}
