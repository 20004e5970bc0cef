import numpy as np
import pytest

from helpers import ICCLP, link_f1, paired_interval
from helpers.experiments.icclp_paper import METHODS, PaperRun
from linklab.lessons.icclp.alternation import Alternation, gain, on_school


def test_scores_agree_with_the_rows_of_the_papers_tables():
    run = on_school(5)
    labels, links = run.label_baselines, run.link_baselines
    ours = [labels["no links"], run.accuracy[-1], labels["true links"]]
    ours += [links["no labels"], run.f1[-1], links["true labels"]]
    assert ours == pytest.approx([PaperRun(run.train, run.truth).score(row) for row in METHODS])
    assert len(run.accuracy) == len(run.f1) == 10 > len(run.frames) // 2


def test_the_model_sees_neither_the_true_labels_nor_the_true_links():
    run = on_school(5)
    other = run.truth.with_labels(1 - run.truth.labels).with_links([(0, 1)])
    last = Alternation(run.model, run.train, other).frames[-1]
    assert np.array_equal(last.guesses, run.frames[-1].guesses)
    assert np.array_equal(last.links, run.frames[-1].links)


@pytest.mark.parametrize("options", [{"exchange": "soft"}, {"confidence": 0.7}, {"partial": True}])
def test_a_variation_is_the_same_as_fitting_afresh(options):
    run = on_school(5)
    varied, afresh = run.varied(**options), ICCLP(**options).fit(run.train).predict(run.frames[0])
    assert varied.f1[-1] == link_f1(run.truth, afresh)
    assert np.allclose(varied.frames[-1].beliefs, afresh.beliefs)
    assert not np.allclose(varied.frames[3].beliefs, run.frames[3].beliefs)
    assert run.model.get_params() == ICCLP().get_params()


def test_the_lessons_findings_hold_on_schools_that_it_never_shows():
    runs = [on_school(seed) for seed in range(100, 120)]
    accuracy = np.array([run.accuracy for run in runs])
    one_pass = [PaperRun(run.train, run.truth).score("One pass") for run in runs]
    prudent = [run.varied(confidence=0.9).accuracy[-1] for run in runs]
    assert paired_interval(accuracy[:, -1], accuracy[:, 0]).low > 0.04
    assert abs(paired_interval(accuracy[:, -1], one_pass).mean) < 0.02
    assert paired_interval(prudent, accuracy[:, -1]).high < 0


def test_the_gain_needs_homophily():
    assert gain(homophily=0).high < 0.02 < gain(homophily=1).low
