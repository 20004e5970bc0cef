from nbformat.v4 import new_code_cell, new_notebook

from linklab.publishing.publish import execute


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
