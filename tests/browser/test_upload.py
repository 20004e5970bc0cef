"""A student takes their own files through lesson 11's app, on and off the easy path."""

import json

from playwright.sync_api import expect

from .driver import PATIENCE, jupyterlab, write_notebook

CELL = "from linklab.lessons.your_own_graph.app import GraphApp\napp = GraphApp()\napp"
LINKS = "From;To\n" + "".join(f"s{n:03};s{(n + k) % 18:03}\n" for n in range(18) for k in (2, 4))
CLASSES = ["$x$", "<b>", ""]
NODES = "Id;Club;Born\n" + "".join(
    f"s{n:03};{CLASSES[n % 2 if n % 5 else 2]};0{1 + n % 9}/02/2010\n" for n in range(18)
)


def upload(app, role, name, text):
    with app.page.expect_file_chooser() as chooser:
        app.get_by_role("button", name=f"Upload {role}").click()
    chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def shows(app, text):
    expect(app).to_contain_text(text, timeout=PATIENCE)


def choose_run_ask_and_save(app):
    """The whole path, which must work on every version of ipywidgets."""
    upload(app, "links", "links.csv", ("# " + "-" * 99_999 + "\n") * 110 + LINKS)  # 11 MB
    shows(app, "uploads/links.csv")
    upload(app, "nodes", "nodes.csv", NODES)
    shows(app, "does the day or the month come first")
    expect(app.get_by_role("button", name="Run")).to_be_disabled()
    app.get_by_label("Answer").select_option(index=1)
    shows(app, "dayfirst=True)")
    app.get_by_label("Predict", exact=True).select_option(label="Club")
    shows(app, "$x$ (7), <b> (7)")
    app.get_by_role("button", name="Run").click()
    for key in ("ArrowRight", "Enter"):
        app.get_by_role("application").press(key)
    shows(app, "Why s000 is predicted to be")
    app.get_by_role("button", name="Save").click()
    shows(app, "Saved links.csv in links-results")


def test_the_app_saves_only_the_graph_that_it_shows():
    with jupyterlab() as lab, lab.open(write_notebook(lab.folder / "own.ipynb", CELL)) as page:
        lab.run_all()
        app = page.locator(".linklab-app")
        choose_run_ask_and_save(app)
        for key in "dd":
            app.get_by_label("Predict", exact=True).press(key)

        upload(app, "links", "bad.csv", 'From;To\ns000;s001;s002;s003\n"\n')
        shows(app, "Not read")
        expect(app.get_by_role("button", name="Save")).to_be_disabled()
        upload(app, "links", "mended.csv", LINKS)
        shows(app, "does the day or the month come first")
        app.get_by_label("Answer").select_option(index=1)
        shows(app, "$x$ (7), <b> (7)")

        lab.command("notebook:clear-all-cell-outputs")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        lab.run_all()
        shows(app, "$x$ (7), <b> (7)")
        app.get_by_role("button", name="Run").click()
        app.get_by_label("Folder").fill("links-results")
        app.get_by_role("button", name="Save").click()
        shows(app, "already holds results")
        app.get_by_role("button", name="Replace them").click()
        shows(app, "Saved mended.csv")
        record = json.loads((lab.folder / "links-results/record.json").read_bytes())
        assert record["input"] == {"links": "mended.csv", "nodes": "nodes.csv", "label": "Club"}
        assert lab.faults() == []


def test_the_app_under_colabs_widgets(colabs_widgets):
    with jupyterlab(packages=colabs_widgets) as classic:
        source = f"import ipywidgets\nassert ipywidgets.__version__ == '7.7.1'\n{CELL}"
        with classic.open(write_notebook(classic.folder / "own.ipynb", source)) as page:
            page.evaluate("Jupyter.notebook.execute_all_cells()")
            choose_run_ask_and_save(page.locator(".linklab-app"))
            assert classic.faults() == []
