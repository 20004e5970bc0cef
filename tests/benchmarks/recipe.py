"""Run the PyTorch Geometric recipe exactly as lesson 13 prints it, and check what it gives.

It needs the benchmark peers:  python -m tests.benchmarks.recipe
"""

import json
import re
from pathlib import Path

import numpy as np

from helpers import load_dataset, split_labels, sweep
from linklab.lessons.message_passing import stories

LESSON = Path(__file__).parents[2] / "notebooks" / "13_message_passing.ipynb"


def recipe():
    cells = json.loads(LESSON.read_text(encoding="utf-8"))["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    [text] = re.findall(r"^```python\n(.*?)^```", prose, re.M | re.S)
    return text


def main():
    pasted = {}
    exec(recipe(), pasted)
    graph_sage, accuracy = pasted["graph_sage"], pasted["results"].groupby("method").accuracy.mean()
    assert accuracy["graph_sage"] > accuracy.filter(like="Diffusion").item() + 0.2, accuracy

    club = split_labels(stories.club(100), 0.5)[0]
    first, again, other = (graph_sage(club, seed=seed) for seed in (0, 0, 1))
    assert np.allclose(first, again, atol=1e-3) and not np.allclose(first, other, atol=1e-3)

    # What the text invites next: a setting to sweep, and a graph with sparse attributes.
    depths = sweep(graph_sage, stories.club(), known_labels=0.5, depth=[1, 2], seeds=1)
    linear, bent = depths.sort_values("depth").accuracy
    assert bent > linear + 0.2, depths
    on_cora = sweep(graph_sage, load_dataset("cora"), seeds=1).accuracy.item()
    assert on_cora > 0.75, on_cora
    print(f"The recipe works. On Cora it scores {on_cora:.2f}.")


if __name__ == "__main__":
    main()
