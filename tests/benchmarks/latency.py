"""From slider to picture in real JupyterLab: python -m tests.benchmarks.latency [NAME ...]

Times run from the key press or click to the browser's loading of the new picture, and from a move
of the mouse to the tip. Name some explorers to time only those.
With no names it times them all, the ratio to `interact`, and the memory.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import psutil

from helpers.explorers import Pairs
from helpers.plots import Cells, Network
from helpers.plots.targets import targets
from linklab.lessons import all_explorers
from tests.browser.driver import PATIENCE, drag, jupyterlab, place_of, write_notebook

# The same picture both ways. Its data are computed beforehand, so that only drawing is timed.
PICTURE = """
import os, ipywidgets, matplotlib.pyplot as plt, networkx as nx, numpy as np
from helpers import generate
from helpers.explorers import Explorer, Slider
from helpers.plots import COLOURS, MARKERS, Network, ScoreBars, layout
from helpers.plots.style import DPI, WIDTH

graph, rng = generate(n_nodes=100, density=0.05, link_noise=0.01), np.random.default_rng(0)
places, nx_graph, names = layout(graph), nx.Graph(graph.links.tolist()), ["flat", "ICA", "ICCLP"]
nx_graph.add_nodes_from(range(100))
labels, scores = rng.integers(2, size=(41, 100)), rng.random((41, 3))
print(os.getpid())
"""
OURS = """
class Replay(Explorer):
    controls = {"frame": Slider("Frame", 0, 40, 0, step=1)}

    def build(self, figure):
        left, right = figure.subplots(1, 2)
        self.network, self.bars = Network(left, ["a", "b"]), ScoreBars(right, names, "accuracy")

    def draw(self, frame, seed):
        self.network.update(places, labels[frame], graph.links)
        self.bars.update(scores[frame])
        return dict(zip(names, scores[frame]))

Replay()
"""
INTERACT = """
@ipywidgets.interact(frame=ipywidgets.IntSlider(0, 0, 40))
def replay(frame):
    figure, (left, right) = plt.subplots(1, 2, figsize=(WIDTH, Explorer.height), dpi=DPI)
    for i, name in enumerate("ab"):
        nodes, edges = np.flatnonzero(labels[frame] == i).tolist(), [] if i else None
        look = {"node_color": COLOURS[i], "node_shape": MARKERS[i], "node_size": 40}
        nx.draw(nx_graph, places, left, nodelist=nodes, edgelist=edges, label=name, **look)
    left.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
    right.bar_label(right.barh(names, scores[frame]), fmt="%.2f")
    right.set(xlim=(0, 1.2), xlabel="accuracy")
    plt.show()
"""
# Each move settles one promise: with its time, or with null if the picture stayed the same. It
# waits for the footer too, which follows the picture and must not be taken for the next move's.
STOPWATCH = """box => {
    let settle, source, time, hasFooter;
    const image = () => box.querySelector("img")?.src;
    const footer = box.querySelector(".linklab-footer > :last-child");  // the line of code
    const moved = event => {
        [box.movedAt, source, time, hasFooter] = [event.timeStamp, image(), null, !footer];
        box.time = new Promise((resolve, reject) => {
            settle = () => hasFooter && (time || image() === source) && resolve(time);
            setTimeout(reject, 60000, new Error("No picture came within a minute"));
        });
        box.time.catch(() => {});  // nobody waits for the first click of a pair
    };
    const loaded = () => {
        time = (box.loadedAt = performance.now()) - box.movedAt;
        settle?.();
    };
    const written = () => {
        hasFooter = true;
        settle?.();
    };
    box.addEventListener("keydown", moved, true);
    box.addEventListener("click", moved, true);
    box.addEventListener("mousemove", event => {
        box.tip = new Promise((resolve, reject) => {
            const answered = () => resolve(performance.now() - event.timeStamp);
            box.addEventListener("answered", answered, {once: true});
            setTimeout(reject, 60000, new Error("No tip came within a minute"));
        });
        box.tip.catch(() => {});  // a move over a control has no answer
    }, true);
    box.addEventListener("change", event => event.target.matches("select") && moved(event), true);
    box.addEventListener("load", loaded, true);
    if (footer) new MutationObserver(written).observe(footer, {childList: true, subtree: true});
}"""


def press(box, handle, key):
    handle.press(key)
    return box.evaluate("box => box.time")


def time_slider(box, handle, n_moves=8):
    """Step away from the opening value, so that no picture comes from an earlier visit's cache."""
    low, now, high = (handle.get_attribute(f"aria-value{x}") for x in ("min", "now", "max"))
    forwards = float(high) - float(now) >= float(now) - float(low)
    key, end = ("ArrowRight", high) if forwards else ("ArrowLeft", low)
    times = []
    while len(times) < n_moves and handle.get_attribute("aria-valuenow") != end:
        times.append(press(box, handle, key))
    return [time for time in times if time]


def time_menu(box, menu):
    times = []
    for _ in range(menu.evaluate("menu => menu.length")):
        menu.select_option(index=menu.evaluate("m => (m.selectedIndex + 1) % m.length"))
        times.append(box.evaluate("box => box.time"))
    return [time for time in times if time]


def time_drag(box, handle):
    """From the last step of a fast drag along the whole track to the final picture."""
    handle.press("Home")
    settle(box)
    handle.evaluate(
        """handle => new MutationObserver(() => {
            const box = handle.closest(".linklab"), value = handle.getAttribute("aria-valuenow");
            if (value !== box.value) [box.value, box.steppedAt] = [value, performance.now()];
        }).observe(handle, {attributeFilter: ["aria-valuenow"]})"""
    )
    drag(handle, 1)
    settle(box)
    return max(box.evaluate("box => box.loadedAt - box.steppedAt"), 0)


def time_pointer(box, twin):
    """The median times to answer a move and a click, given the same explorer in Python."""
    found, mouse, points, clicks = targets(twin.figure), box.page.mouse, [], []
    for target in found:
        n_items = len(target.spots()[0])
        for item in range(0, n_items, n_items // 8 + 1):
            mouse.move(*place_of(box, target, item))
            points.append(box.evaluate("box => box.tip"))
    if edit := twin.clicks.get(twin.tool.value):
        clickable = [t for t in found if not isinstance(t, Cells) or t.row == t.column]
        target = max(clickable, key=lambda target: isinstance(target, Network))
        for item in range(1, 6):
            if isinstance(edit, Pairs) and isinstance(target, Network):
                mouse.click(*place_of(box, target, 0))
            mouse.move(*place_of(box, target, item))
            box.page.wait_for_timeout(100)
            mouse.down()
            mouse.up()
            clicks.append(box.evaluate("box => box.time"))
    clicks = [time for time in clicks if time]
    return [f"{median(times):.0f}" if times else "" for times in (points, clicks)]


def settle(box):
    """Wait until the explorer has shown nothing new for a second and a half."""
    before = None
    while before != (before := box.text_content()):
        box.page.wait_for_timeout(1500)


def time_explorers(lab, folder, names):
    found = all_explorers()
    cells = [f"from {found[name].__module__} import {name}\n{name}()" for name in names]
    columns = ["Median", "Slowest control", "After a fast drag", "Pointing", "Clicking"]
    print(f"| Explorer, ms | {' | '.join(columns)} |\n|{'---|' * 6}")
    with lab.open(write_notebook(folder / "explorers.ipynb", *cells)):
        for name, box in zip(names, lab.run_all(), strict=True):
            box.evaluate(STOPWATCH)
            point, click = time_pointer(box, found[name]())
            box.get_by_role("button", name="Reset").click()
            settle(box)
            handles, times = box.get_by_role("slider").all(), []
            for handle in handles:
                times.append(time_slider(box, handle))
                box.get_by_role("button", name="Reset").click()
                settle(box)
            times = times or [time_menu(box, box.locator("select").first)]
            typical, worst = median(sum(times, [])), max(map(median, filter(None, times)))
            dragged = f"{time_drag(box, handles[0]):.0f}" if handles else "no slider"
            row = [name, f"{typical:.0f}", f"{worst:.0f}", dragged, point, click]
            print(f"| {' | '.join(row)} |", flush=True)


def compare_and_weigh(lab, folder):
    with lab.open(
        write_notebook(folder / "ratio.ipynb", PICTURE, OURS, INTERACT), height=1600
    ) as page:
        boxes = [*lab.run_all(), page.locator(".widget-interact")]
        boxes[1].locator("img").wait_for(timeout=PATIENCE)
        times = [[], []]
        for box in boxes:
            box.evaluate(STOPWATCH)
        for _ in range(40):  # in turn, so that both meet the same load
            for box, seen in zip(boxes, times, strict=True):
                seen.append(press(box, box.get_by_role("slider"), "ArrowRight"))
                page.wait_for_timeout(100)
        ours, theirs = map(median, times)
        print(f"\nThe same picture: explorer {ours:.0f} ms, interact and networkx.draw", end=" ")
        print(f"{theirs:.0f} ms, ratio {theirs / ours:.1f}", flush=True)

        kernel = psutil.Process(int(page.locator(".jp-OutputArea-output pre").first.inner_text()))
        devtools, handle = page.context.new_cdp_session(page), boxes[0].get_by_role("slider")
        for move in range(1001):
            if move % 250 == 0:
                devtools.send("HeapProfiler.collectGarbage")
                heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
                used = f"kernel {kernel.memory_info().rss / 1e6:.1f} MB, page {heap / 1e6:.1f} MB"
                print(f"After {move} moves: {used}", flush=True)
            press(boxes[0], handle, "ArrowRight" if move // 40 % 2 else "ArrowLeft")


if __name__ == "__main__":
    with jupyterlab() as lab, tempfile.TemporaryDirectory() as scratch:
        names = sys.argv[1:] or sorted(all_explorers())
        time_explorers(lab, Path(scratch), names)
        if not sys.argv[1:]:
            compare_and_weigh(lab, Path(scratch))
