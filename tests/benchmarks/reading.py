"""Show that read_graph's time and memory grow linearly with the number of links.

Usage: python tests/benchmarks/reading.py
"""

import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from helpers import read_graph


def write_files(folder, n_links):
    """Link tables, an edge list and a node table, with five links a node."""
    rng = np.random.default_rng(0)
    n_nodes = n_links // 5
    names = np.char.add("s", np.arange(n_nodes).astype(str))
    links = pd.DataFrame(names[rng.integers(n_nodes, size=(n_links, 2))])
    links.to_csv(folder / "links.csv", index=False, header=["source", "target"])
    edges = links.to_csv(index=False, header=False, sep=" ", lineterminator="\n")
    (folder / "edges.txt").write_text("# An edge list\n" + edges, encoding="utf-8")
    moments = pd.to_datetime(np.sort(rng.integers(10**8, size=n_links)), unit="s")
    timed = links.assign(weight=rng.integers(1, 9, n_links), time=moments)
    timed.to_csv(folder / "timed.csv", index=False, header=["source", "target", "weight", "time"])
    nodes = {
        "id": names,
        "age": rng.integers(18, 90, n_nodes),
        "town": rng.choice(["Ayr", "Ely", "Rye"], n_nodes),
        "club": rng.choice(["chess", "judo", ""], n_nodes),
    }
    pd.DataFrame(nodes).to_csv(folder / "nodes.csv", index=False)


def measure(read, folder):
    """CPU seconds, and the peak of allocated megabytes in a second run: tracing is slow."""
    start = time.process_time()
    read(folder)
    seconds = time.process_time() - start
    tracemalloc.start()
    read(folder)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return seconds, peak


READERS = {
    "CSV, with nodes": lambda at: read_graph(
        at / "links.csv", nodes=at / "nodes.csv", label="club"
    ),
    "edge list": lambda at: read_graph(at / "edges.txt"),
    "CSV, weights and dates": lambda at: read_graph(at / "timed.csv"),
}

if __name__ == "__main__":
    rows = []
    with TemporaryDirectory() as scratch:
        write_files(Path(scratch), 1000)
        READERS["CSV, with nodes"](Path(scratch))  # so that imports are not timed
        for n_links in [10_000, 100_000, 1_000_000]:
            write_files(Path(scratch), n_links)
            for name, read in READERS.items():
                seconds, peak = measure(read, Path(scratch))
                per_link = [1e6 * seconds / n_links, 1e6 * peak / n_links]
                rows.append([name, n_links, seconds, peak, *per_link])
    columns = ["input", "links", "seconds", "MB", "microseconds a link", "bytes a link"]
    table = pd.DataFrame(rows, columns=columns).sort_values(["input", "links"])
    print(table.round(2).to_string(index=False))
