import re

from nbformat.v4 import new_code_cell, new_notebook

from linklab.publishing.publish import execute, lessons
from linklab.publishing.site import export


def test_execute_stores_an_explorers_picture_and_numbers_but_no_widget(tmp_path):
    code = (
        "from linklab.lessons.graphs_and_homophily.explorers import MixingExplorer\n"
        "MixingExplorer(preference=1)"
    )
    notebook = new_notebook(cells=[new_code_cell(code)])
    execute(notebook, tmp_path)
    (output,) = notebook.cells[0].outputs
    assert set(output.data) == {"image/png", "text/plain"}
    assert "observed: 1.00" in output.data["text/plain"]
    assert "widgets" not in notebook.metadata


def test_the_site_has_a_page_for_each_lesson_with_working_links_and_alt_text(tmp_path):
    assert export(lessons(), tmp_path) == tmp_path / "index.html"
    pages = {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    assert len(pages) == len(lessons())
    for html in pages.values():
        links = set(re.findall(r'<a [^>]*href="(?!https?:|#)([^"#]+)', html))
        assert links and links <= set(pages)
        alts = re.findall(r'<img alt="([^"]*)"', html)
        assert alts and not any("No description" in alt for alt in alts)
