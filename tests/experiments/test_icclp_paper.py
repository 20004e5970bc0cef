"""The ICCLP paper's tables: the protocol, the calibration and the findings."""

import numpy as np
import pytest

from helpers import (
    ICCLP,
    FlatClassifier,
    IterativeClassifier,
    LogisticLinkPredictor,
    icclp_tables,
    link_f1,
)
from helpers.experiments.icclp_paper import CONTROLS, METHODS, PaperRun
from helpers.experiments.runs import generate_pair
from linklab.lessons.reproducing_the_papers.claims import icclp_claims
from linklab.lessons.reproducing_the_papers.icclp_studies import (
    beside_published,
    beyond_the_tables,
    published_tables,
    wrong_knowledge,
)


def test_the_calibration_and_the_findings_hold_on_unseen_seeds():
    tables = icclp_tables(range(100), controls=True)  # the calibration's seeds start at 1000
    assert list(tables.columns) == ["factor", "level", "method", "seed", "score"]
    errors = beside_published(tables)["error"].abs()
    assert len(errors) == 72 and errors.mean() <= 0.025
    medium = tables.query("level == 'medium'").groupby("method")["score"].mean()
    assert medium["ICCLP-CC"] - medium["CC w/o Links"] >= 0.05

    # Lesson 9 and docs/reproduction.md report these verdicts of a hundred runs.
    verdicts = icclp_claims(tables, beyond_the_tables(3), wrong_knowledge(3))["verdict"]
    findings = [
        "ICCLP beats flat in most settings",
        "The gain grows with class noise",
        "The gain vanishes at low density",
        "Labels barely help link prediction",
        "Implied: the loop improves the labels",
    ]
    assert verdicts[findings].tolist() == ["holds"] * 5
    assert verdicts["It is comparable to having all the links"] == "undecided"
    assert medium["ICCLP-CC"] - medium["One pass"] < 0.015


def test_published_cells_are_those_of_the_paper():
    cells = published_tables().set_index(["factor", "level", "method"])
    assert cells.index.is_unique and len(cells) == 72
    assert cells.loc["homophily", "low", "ICCLP-CC"].tolist() == [0.83, 0.04]
    assert cells.loc["class_noise", "high", "CC w/ Links"].tolist() == [0.77, 0.06]
    assert cells.loc["link_noise", "medium", "LP w/o Labels"].tolist() == [0.44, 0.01]
    assert cells.loc["density", "low", "ICCLP-LP"].tolist() == [0.1, 0.01]


def test_each_row_is_what_its_name_says():
    train, truth = generate_pair(2)
    linked = truth.with_labels([-1] * 400)
    blank = linked.with_links([])
    joint, ica = ICCLP().fit(train).predict(blank), IterativeClassifier().fit(train)
    once = blank.with_links(LogisticLinkPredictor(False).fit(train).predict_links(blank)[0])
    told = LogisticLinkPredictor().fit(train).predict_links(truth.with_links([]))[0]
    labels = {
        "CC w/o Links": FlatClassifier().fit(train).predict(blank),
        "ICCLP-CC": joint.labels,
        "CC w/ Links": ica.predict(linked),
        "One pass": ica.predict(once),
    }
    links = {"LP w/o Labels": once, "ICCLP-LP": joint, "LP w/ Labels": blank.with_links(told)}
    expected = {row: np.mean(guesses == truth.labels) for row, guesses in labels.items()}
    expected |= {row: link_f1(truth, graph) for row, graph in links.items()}
    assert {row: PaperRun(train, truth).score(row) for row in expected} == expected


@pytest.mark.parametrize("row", ["CC w/o Links", "ICCLP-CC", "One pass", "Flat + groups"])
def test_a_row_without_links_sees_neither_test_links_nor_test_labels(row):
    train, truth = generate_pair(0)
    changed = truth.with_links([]).with_labels(1 - truth.labels)
    assert PaperRun(train, changed).score(row) == pytest.approx(
        1 - PaperRun(train, truth).score(row)
    )


def test_controls_add_rows_and_the_tables_share_their_medium_column():
    tables = icclp_tables([0], controls=True)
    assert tables["method"].unique().tolist() == METHODS + CONTROLS
    assert (tables.query("level == 'medium'").groupby("method")["score"].nunique() == 1).all()
    sparse = tables.query("factor == 'density' and level == 'low'").set_index("method")["score"]
    assert sparse["LP, density cut"] > sparse["LP w/o Labels"] + 0.3


def test_wrong_knowledge_harms_icclp_and_leaves_flat_alone():
    means = wrong_knowledge(3, wrong=(0, 1)).groupby(["method", "known", "wrong"]).accuracy.mean()
    assert means["Flat"].nunique() == 1
    assert (means["ICCLP"][:, 0] > means["ICCLP"][:, 1] + 0.05).all()


def test_icclp_gains_nothing_beyond_the_tables():
    means = beyond_the_tables(2).pivot_table("accuracy", "graph", "method")
    assert len(means) == 3 and (means["ICCLP"] - means["Flat"] < 0.02).all()
