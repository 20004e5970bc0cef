"""The five set assignments: what earns marks, what loses them, and what a student's id gives."""

import json
import os
import pickle
import re
from dataclasses import replace
from functools import cache
from hashlib import sha256

import numpy as np
import pytest

from helpers.data.downloads import cache_folder
from linklab import lessons
from linklab.coursework.assignment import load_assignment, with_id
from linklab.coursework.confinement import is_available
from linklab.coursework.results import earned
from linklab.coursework.runner import Limits, run_steps
from linklab.coursework.submission import Step
from linklab.exercises.base import Exercise

needs_college = pytest.mark.skipif(
    not (cache_folder() / "college").exists() and not os.environ.get("CI"),
    reason="college is not in the data cache",
)
FORECAST = pytest.param("forecast", marks=needs_college)
NAMES = ["generator", "classification", "links", "icclp", FORECAST]
load = cache(load_assignment)

# ruff: noqa: E501  (the tables read best with a row to a line)

# A typical mistake, as an edit to the solution, and the tests of its question that it must fail.
MISTAKES = {
    "generator": [
        ("interests", "is_replaced, coins,", "is_replaced, ~is_typical,", "2"),
        ("interests", "rng.random(is_typical.shape) < noise", "rng.random((len(groups), 1)) < noise", "3"),
        ("friendships", "names * names.T", "names | names.T", "123"),
        ("friendships", "sizes[:, None] + sizes - both", "np.sqrt(np.outer(sizes, sizes))", "2"),
        ("friendships", 'np.argsort(-similarity, axis=1, kind="stable")', 'np.argsort(similarity, axis=1, kind="stable")[:, ::-1]', "3"),
        ("habits", "habits[decided[popularity[decided].argmax()]]", "np.bincount(habits[decided]).argmax()", "2"),
        ("habits", "popularity[decided].argmax()", 'popularity[decided].argsort(kind="stable")[-1]', "3"),
        ("inbreeding", "known = labels[labels >= 0]", "known = labels", "2"),
        ("inbreeding", "np.full(n_classes, np.nan)", "np.zeros(n_classes)", "3"),
        ("matching", "### END SOLUTION", 'my_settings["class_noise"] = 1', "3"),
    ],
    "classification": [
        ("affinity", "ends = ends[(ends >= 0).all(axis=1)]", "pass", "2"),
        ("affinity", "np.zeros((n_classes, n_classes))", "np.zeros((known.max() + 1,) * 2)", "3"),
        ("sweep", "(known >= 0) | is_content", "is_content", "2"),
        ("sweep", "affinity.T", "affinity", "3"),
        ("sweep", "(known >= 0) | is_content", "known >= 0", "4"),
        ("iterate", "np.where(known >= 0, known, evidence.argmax(axis=1))", "evidence.argmax(1)", "1"),
        ("iterate", "in first_seen:", "in map(tuple, history[-3:-1]):", "3"),
        ("iterate", "max_sweeps + 1", "max_sweeps", "4"),
        ("traps", "0.1, 100", "0.1, 0.1", "2"),
        ("traps", "np.roll(np.eye(PERIOD), 1, axis=0)", "np.eye(PERIOD)[::-1]", "3"),
        ("settle", "regrets.argmax()", "(regrets > 1e-9).argmax()", "2"),
        ("settle", "regrets[known >= 0] = 0", "pass", "3"),
    ],
    "links": [
        ("counts", " - earlier)", ")", "1"),
        ("evaluation", "return auc(", "past = adjacency_of(log, n_people)\n        return auc(", "15"),
        ("evaluation", "(meets & (past == 0)", "(meets", "25"),
        ("evaluation", "~meets & (past == 0)", "~meets & (past + past @ past == 0)", "35"),
        ("evaluation", "year - 1", "year", "4"),
        ("brute-force", "np.full(d, root)", "np.zeros(d)", "23"),
        ("brute-force", "np.sqrt(regularization)", "regularization", "3"),
        ("alignment", "(X**2).T @ X**2", "X.T @ X", "2"),
        ("alignment", ".sum(axis=0)", ".sum(axis=0) * 2", "3"),
        ("alignment", "regularization), 0)", "regularization), regularization)", "4"),
    ],
    "icclp": [
        ("loop", "= proposals & proposed,", "= trusted | proposals & proposed,", "2"),
        ("loop", "known_links | trusted", "trusted", "3"),
        ("loop", "state = (", "current = rounds[-1]\n        state = (", "4"),
        ("loop", "(list(labels), proposed, trusted)", "(list(labels), trusted)", "5"),
        ("experiment", "link_predictor, blank)", "link_predictor, no_labels)", "1"),
        ("experiment", "balanced(joint.labels)", "np.mean(joint.labels == truth.labels)", "2"),
        ("experiment", "predict(no_labels)", "predict(truth)", "3"),
        ("experiment", "f1(link_predictor, truth.with_links([]))", "f1(link_predictor, truth)", "4"),
        ("intervals", "first[run] - second[run] for run in first if run in second", "a - b for a, b in zip(first.values(), second.values())", "2"),
        ("intervals", " / n_comparisons", "", "3"),
        ("exception", "### END SOLUTION", "failing_gain -= 0.02", "12"),
    ],
    "forecast": [
        ("rounds", "times < start, ", "times < start + days, ", "1"),
        ("rounds", "np.arange(n_rounds, 0, -1)", "np.arange(1, n_rounds + 1)", "2"),
        ("rounds", "times < start + days", "times <= start + days", "3"),
        ("recall", "ranked[ranked != sender]", "ranked", "2"),
        ("recall", 'np.argsort(-scores[sender], kind="stable")', 'np.argsort(scores[sender], kind="stable")[::-1]', "3"),
        ("recall", "targets.unique()", "targets", "4"),
        ("gain", "differences.groupby(level=0).mean()", "differences", "2"),
        ("gain", "first - second", "first - second.to_numpy()", "3"),
        ("forecaster", "recent + recent.T", "recent", "23"),
        ("forecaster", "recent + recent.T", "most_written_to(past)", "123"),
        ("forecaster", "past.weighted", "messages_before(99).weighted", "123"),
    ],
}  # fmt: skip

# The nearest that a call to helpers, and so its pasted source, comes to each task.
BORROWED = {
    "interests": """from helpers.data.generator import draw_words
draw_interests = lambda g, k, d, noise, rng: 1 * (
    draw_words(g, k, d, d, noise, np.random.default_rng(rng.randint(99))) > 0)""",
    "friendships": """from helpers.data.generator import link_similar
link_mutual = lambda x, k: Graph.from_links(
    link_similar(x * 1.0, k / len(x), None)[0], len(x)).adjacency.toarray()""",
    "habits": """from helpers.data.generator import draw_classes
from scipy.sparse import csr_array
spread_habits = lambda a, *_: draw_classes(csr_array(a), len(a), 1, np.random.default_rng(0))""",
    "inbreeding": """def inbreeding(links, labels, k):
    graph = Graph.from_links(links, labels=labels)
    return [(homophily(graph) - chance_homophily(graph)) / (1 - chance_homophily(graph))] * k""",
    "sweep": """from helpers import Graph, IterativeClassifier
def sweep(adjacency, evidence, affinity, labels, known):
    graph = Graph.from_links(np.argwhere(adjacency), attributes=evidence, labels=labels)
    return IterativeClassifier(max_sweeps=1).fit(graph).predict(graph.with_labels(known))""",
    "brute-force": """from helpers import Graph, MatrixAlignment
align_slowly = lambda X, links, penalty: np.append(
    MatrixAlignment(penalty).fit(Graph.from_links(links, attributes=X)).weights_, 0)""",
    "loop": """def cautious_icclp(classifier, link_predictor, graph, max_rounds=10):
    classifier.predict_proba = lambda graph: np.eye(2)[classifier.predict(graph)]
    model = helpers.ICCLP(max_rounds=max_rounds)
    model.classifier_, model.link_predictor_ = classifier, link_predictor
    model.class_names_ = graph.class_names
    return [each.with_labels(each.guesses) for each in model.steps(graph)][1::2]""",
    "intervals": """paired_gain = lambda first, second, _: helpers.paired_interval(
    list(first.values()), list(second.values()))""",
}


def lesson_solutions():
    modules = lessons.modules("exercises").values()
    members = [each for module in modules for each in vars(module).values()]
    found = [each.answer for each in members if isinstance(each, Exercise)]
    assert len(found) > 20
    return found


def failures(assignment, attempts, student="s002"):
    """The tests that each (question, code) fails, with every other answer left blank."""
    given = [cell for cell in assignment.cells if cell.kind == "given"]
    steps = [Step("private", "", with_id(cell.source, student)) for cell in given]
    steps += [Step("own", "", with_id(cell.public, student)) for cell in given]
    steps += [Step("own", "", "fresh = dict(globals())")]
    for question, code in attempts:
        steps += [
            Step("own", "", "[globals().pop(name) for name in {*globals()} - {*fresh, 'fresh'}]")
        ]
        steps += [Step("own", "", code)]
        steps += [Step("test", test.name, test.source) for test in assignment.tests(question)]
    ran = list(zip(steps, run_steps(steps, Limits(60, 2000, not is_available())), strict=True))
    assert not [step.code for step, outcome in ran if step.role != "test" and "error" in outcome]
    outcomes = (outcome for step, outcome in ran if step.role == "test")
    return [
        "".join(t.name[-1] for t in assignment.tests(question) if not earned(next(outcomes), 1))
        for question, _ in attempts
    ]


def solutions(assignment):
    answers = [cell for cell in assignment.cells if assignment.tests(cell.name)]
    return {cell.name: cell.source for cell in answers}


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_earns_full_marks_and_a_blank_handout_none(course, name):
    assignment = load(name)
    course.source = json.loads(assignment.path.read_bytes())
    solved, blank = course.assign("s003", "s004")
    course.hand_in("s003/toy.ipynb", solved)
    course.write("s004/toy.ipynb", blank)
    course.out.mkdir()
    marks = [f"s003,{cell.name},{cell.points}" for cell in assignment.written]
    (course.out / "marks.csv").write_text("\n".join(["student,question,mark", *marks]), "utf-8")
    course.name = name
    grades = course.grade()
    assert [(row["score"], row["max_score"]) for row in grades.values()] == [
        ("100",) * 2,
        ("0", "100"),
    ]
    assert "error" not in grades["s003"]["status"] and "pending" not in grades["s004"]["status"]
    for cell in assignment.written:
        assert "<img" in course.page(f"marking/{cell.name}") or cell.name in ("proof", "derivation")

    seen = "\n".join("".join(cell["source"]) for cell in blank["cells"]) + course.page(
        "feedback/s004"
    )
    for cell in assignment.cells:
        secrets = set(cell.source.splitlines()) - set(cell.public.splitlines())
        # A long line may be common to a given cell and a solution, but most cannot be.
        long = [line.strip() for line in secrets if len(line.strip()) > 30]
        assert sum(line in seen for line in long) <= len(long) / 2, cell.name


@pytest.mark.parametrize("name", NAMES)
def test_answers_stand_alone_and_each_mistake_loses_just_its_own_marks(name):
    right = solutions(load(name))
    assert {question for question, *_ in MISTAKES[name]} == set(right)
    attempts, expected = list(right.items()), [""] * len(right)
    for question, old, new, failed in MISTAKES[name]:
        assert right[question].count(old) == 1, old
        attempts.append((question, right[question].replace(old, new)))
        expected.append(failed)
    labels = [*right, *(mistake[:3] for mistake in MISTAKES[name])]
    found = failures(load(name), attempts)
    assert [each for each in zip(labels, found, expected, strict=True) if each[1] != each[2]] == []


@pytest.mark.parametrize("name", NAMES)
def test_neither_helpers_nor_a_lessons_solution_passes(name):
    # The test of scale would only time out, which proves nothing and takes long.
    assignment = replace(load(name), cells=[c for c in load(name).cells if c.name != "alignment-5"])
    attempts = [
        (question, BORROWED[question]) for question in solutions(assignment) if question in BORROWED
    ]
    for question, code in solutions(assignment).items():
        if signature := re.match(r"def (\w+)\((.*)\)", code):
            for solution in lesson_solutions():
                n_arguments = solution.__code__.co_argcount
                if n_arguments <= signature[2].count(",") + 1:
                    answer = f"from {solution.__module__} import {solution.__name__} as lesson\n"
                    answer += f"{signature[1]} = lambda *args: lesson.answer(*args[:{n_arguments}])"
                    attempts.append((question, answer))
    for (question, code), failed in zip(attempts, failures(assignment, attempts), strict=True):
        assert len(failed) > len(assignment.tests(question)) / 2, code


def set_up(name, student):
    variables = {}
    for cell in load(name).cells:
        if cell.kind == "given":
            exec(with_id(cell.public, student), variables)
    return variables


@pytest.mark.parametrize(
    ("name", "question", "answers"),
    [
        ("generator", "matching", ["my_settings"]),
        ("classification", "traps", ["flicker", "carousel"]),
        ("links", "counts", ["n_new", "n_candidates"]),
        ("icclp", "exception", ["failing", "failing_gain"]),
    ],
)
def test_a_classmates_numbers_do_not_fit(name, question, answers):
    classmate = set_up(name, "s001")
    exec(solutions(load(name))[question], classmate)
    pickled = pickle.dumps({answer: classmate[answer] for answer in answers})
    code = f"import pickle\nglobals().update(pickle.loads({pickled!r}))"
    (failed,) = failures(load(name), [(question, code)], "s002")
    assert len(failed) == len(load(name).tests(question))


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("generator", "target.links, target.attributes, generate(seed=SEED, **FIXED, density=0.1, homophily=0.8, class_noise=0.4).links", "9cd3480fb93e"),
        ("classification", "[N_NODES, N_RESTLESS, PERIOD], *village(SEED)", "1a7f02f20005"),
        ("links", "log, attributes", "324fe2992ab4"),
        ("icclp", "*(x for g in graph_pair(0) for x in (g.links, g.labels, g.attributes)), TABLE", "1e2ce2763f4d"),
        pytest.param("forecast", "log.rows.pairs, log.rows.times", "d85c0559a951", marks=needs_college),
    ],
    ids=["generator", "classification", "links", "icclp", "forecast"],
)  # fmt: skip
def test_an_id_gives_the_same_graphs_in_every_environment_and_release(name, data, expected):
    """If this fails, a class that upgraded in mid-term would be graded on other graphs."""
    arrays = eval(f"[{data}]", set_up(name, " S001"))
    numbers = [np.round(np.asarray(array, dtype=float), 6).tolist() for array in arrays]
    assert sha256(json.dumps(numbers).encode()).hexdigest()[:12] == expected


def test_a_handout_asks_for_the_id():
    with pytest.raises(ValueError, match="Type your id"):
        set_up("links", "")
