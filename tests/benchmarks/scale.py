"""Time and peak memory of the public functions as graphs grow. Name some jobs to run only those."""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import helpers
from helpers.core.pairs import count_pairs
from tests.benchmarks.links import message_log
from tests.benchmarks.measure import measure
from tests.benchmarks.sampler import named_graph


def observed(name):
    return helpers.split_labels(named_graph(name), 0.1)[0]


def on_graph(function, name):
    return partial(function, observed(name))


def fit_predict(model, name):
    graph = observed(name)
    return lambda: model.fit(graph).predict(graph)


def fit(model, name):
    return partial(model.fit, observed(name))


def top_links(model, name):
    graph = observed(name)
    return lambda: model.fit(graph).top_links(graph, 100)


def recommend(model, name):
    graph = observed(name)
    return lambda: model.fit(graph).recommend(graph, 10)


def forecast(name):
    """Read a log of so many rows from a file, split it by time, and forecast from its past."""
    folder = TemporaryDirectory()
    message_log(int(float(name))).to_csv(Path(folder.name, "log.csv"), index=False)

    def job():
        past, _ = helpers.split_time(helpers.read_graph(Path(folder.name, "log.csv")))
        helpers.complete(past, n_links=500, repeats=True)

    return job


def generated(name, noise=1):
    n_nodes = int(float(name))
    share = n_nodes / count_pairs(n_nodes)
    return partial(helpers.generate, n_nodes, density=(5 - noise) * share, link_noise=noise * share)


def icclp(name):
    """Without link noise, since with it no pair of so sparse a graph would be called a link."""
    truth = generated(name, noise=0)()
    test = helpers.split_links(helpers.split_labels(truth, 0.1)[0], 0.5)[0]

    def job():
        assert helpers.ICCLP().fit(truth).predict(test).n_links > test.n_links

    return job


def command(name):
    program, *arguments = name.split(" ", 2)
    line = [Path(sys.executable).with_name(program), *arguments]
    return partial(subprocess.run, line, check=True, capture_output=True)


LINEAR = ["1e4", "1e5", "1e5 hub", "1e6", "1e6 heavy"]
PAIRWISE = ["1e4", "1e5", "1e5 hub"]
JOBS = {
    "start": (command, ["python -c import helpers", "linklab --help"]),
    "split_links": (partial(on_graph, helpers.split_links), LINEAR),
    "split_nodes": (partial(on_graph, helpers.split_nodes), LINEAR),
    "summary": (partial(on_graph, str), LINEAR),
    "flat": (partial(fit_predict, helpers.FlatClassifier()), LINEAR),
    "iterative": (partial(fit_predict, helpers.IterativeClassifier()), LINEAR),
    "diffusion": (partial(fit_predict, helpers.DiffusionClassifier()), LINEAR),
    "alignment": (partial(fit, helpers.MatrixAlignment()), LINEAR),
    "alignment_topology": (
        partial(fit, helpers.MatrixAlignment(topology="common_neighbours")),
        LINEAR,
    ),
    "top_links_heuristic": (partial(top_links, helpers.LinkHeuristic()), PAIRWISE),
    "top_links_alignment": (partial(top_links, helpers.MatrixAlignment()), PAIRWISE[:2]),
    "top_links_stacked": (partial(top_links, helpers.StackedLinkPredictor()), LINEAR),
    "recommend_stacked": (partial(recommend, helpers.StackedLinkPredictor()), PAIRWISE),
    "forecast": (forecast, ["1e5", "3e5", "1e6"]),
    "generate": (generated, PAIRWISE[:2]),
    "icclp": (icclp, PAIRWISE[:2]),
    "stacked_icclp": (partial(fit_predict, helpers.StackedICCLP()), PAIRWISE[:2]),
    "complete": (partial(on_graph, helpers.complete), ["cora", *PAIRWISE, "1e6"]),
}


def prepare(job, name):
    return JOBS[job][0](name), lambda result: None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--graphs", nargs="+", help="only these, such as 1e4 '1e5 hub'")
    options = parser.parse_args()
    print("| Job | Input | Seconds | Peak MB |\n|---|---|--:|--:|")
    for job in options.jobs:
        for name in JOBS[job][1]:
            if not options.graphs or name in options.graphs:
                seconds, peak, _ = measure(prepare, job, name)
                print(f"| {job} | {name} | {seconds:.3g} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
