"""Print the figures of docs/reproduction.md: python scripts/reproduce.py --help"""

import argparse
from functools import partial

import pandas as pd

from helpers import ICCLP, IterativeClassifier, icclp_tables, paired_interval, summarise, sweep
from linklab.lessons.reproducing_the_papers import alignment_paper, claims, icclp_studies


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_string()}", flush=True)


def icclp(seeds: int, n_jobs: int) -> None:
    tables = icclp_tables(seeds, controls=True, n_jobs=n_jobs)
    show("Tables 1 to 4", tables.pivot_table("score", ["factor", "level"], "method", sort=False))
    errors = icclp_studies.beside_published(tables)["error"].abs()
    print(f"\nAbsolute error over the cells: mean {errors.mean():.4f}, max {errors.max():.3f}")
    beyond = icclp_studies.beyond_the_tables(seeds, n_jobs)
    show("Beyond the tables", summarise(beyond, baseline="Flat"))
    wrong = icclp_studies.wrong_knowledge(seeds, n_jobs=n_jobs)
    show("Wrong labels and links", summarise(wrong, baseline="Flat"))
    show("Claims", claims.icclp_claims(tables, beyond, wrong))


def comparable(seeds: int, n_jobs: int) -> None:
    run = partial(sweep, split="across", seeds=seeds, n_jobs=n_jobs)
    linked, joint = run(IterativeClassifier()).accuracy, run(ICCLP(), known_links=0).accuracy
    gap = paired_interval(linked, joint)
    print(f"True links minus ICCLP: {gap}. Comparable at medium: {claims.is_small(gap)}")


def alignment(seeds: int, n_jobs: int) -> None:
    figures = alignment_paper.alignment_figures(seeds=seeds, n_jobs=n_jobs)
    for column in ["accuracy", "auc", "neighbour_weight"]:
        show(column, figures.pivot_table(column, "graph", "method", sort=False))
    tuned = figures[figures["method"] == "Weighted, λ by CV"]
    show("How often each λ was chosen", pd.crosstab(tuned["graph"], tuned["regularization"]))
    curve = alignment_paper.regularization_curve(seeds=seeds, n_jobs=n_jobs)
    show("Accuracy by λ", summarise(curve))
    show("Claims", claims.alignment_claims(figures, curve))


if __name__ == "__main__":
    studies = {study.__name__: study for study in [icclp, comparable, alignment]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("--seeds", type=int, default=10, help="how many, counting from 0")
    parser.add_argument("--jobs", type=int, default=1, help="how many workers")
    arguments = parser.parse_args()
    studies[arguments.study](arguments.seeds, arguments.jobs)
