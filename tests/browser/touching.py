"""What a reader can do to an explorer on any front end."""

from playwright.sync_api import expect

from linklab.lessons.graphs_and_homophily.explorers import MatrixExplorer

from .driver import PATIENCE, picture, place_of

expect.set_options(timeout=PATIENCE)
CELLS = [
    "from linklab.lessons.graphs_and_homophily.explorers import MatrixExplorer\nMatrixExplorer()",
    "from linklab.lessons.the_generator.explorers import ClassVoteExplorer\n"
    "ClassVoteExplorer(placed=81)",
]


def point_and_click(explorer):
    """On a MatrixExplorer: the mouse, then the keyboard, then Reset."""
    twin, mouse, opening = MatrixExplorer(), explorer.page.mouse, picture(explorer)
    tip, code = explorer.locator(".linklab-tip"), explorer.locator(".linklab-code")
    mouse.move(*place_of(explorer, twin.network, 3))
    expect(tip).to_contain_text("Node 3: non-smoker, 3 links")
    expect(tip).to_contain_text("2 × non-smoker + 1 × smoker")
    mouse.move(*place_of(explorer, twin.links, 5))
    expect(tip).to_contain_text("A[0, 5] = 0")

    for node in (5, 0):
        mouse.click(*place_of(explorer, twin.network, node))
    expect(code).to_contain_text("rewired=[(0, 5)]")
    mouse.click(*place_of(explorer, twin.links, 1))
    expect(code).to_contain_text("rewired=[(0, 5), (0, 1)]")
    assert picture(explorer) != opening
    mouse.move(0, 0)
    expect(tip).to_be_empty()

    explorer.get_by_label("Click to").select_option(label="flip its label")
    explorer.get_by_role("application").focus()
    for key in ["ArrowRight", "PageDown", "PageDown", "Enter"]:
        explorer.page.keyboard.press(key)
    expect(code).to_contain_text("flipped=[2]")
    expect(tip).to_contain_text("Node 2: smoker, flipped")
    explorer.get_by_role("button", name="Reset").click()
    expect(code).to_have_text(twin.code)
    assert picture(explorer) == opening


def play_and_slide(explorer):
    """On a ClassVoteExplorer that has three steps to go."""
    code = explorer.locator(".linklab-code")
    explorer.get_by_role("button", name="Play").click()
    expect(code).to_contain_text("placed=90")
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()
    explorer.get_by_role("slider", name="Nodes with a class").press("ArrowLeft")
    expect(code).to_contain_text("placed=87")
