"""Exercises for the lesson on reproducing the papers."""

import numpy as np
from scipy import stats

from linklab.exercises.base import exercise
from linklab.lessons.reproducing_the_papers import inputs


def _pairs_of_scores() -> list[tuple[np.ndarray, np.ndarray]]:
    scores = [
        ([0.9, 0.7, 0.8], [0.8, 0.8, 0.6]),
        ([0.81, 0.89, 0.91, 0.44], [0.8, 0.92, 0.91, 0.4]),
        ([0.6, 0.7, 0.8, 0.9, 0.5], [0.58, 0.69, 0.77, 0.88, 0.51]),
    ]
    return [(np.array(first), np.array(second)) for first, second in scores]


@exercise(
    cases=_pairs_of_scores,
    draw=inputs.table_error,
    hints=["Subtract cell by cell.", "Take `np.abs` of the differences before their mean."],
)
def table_error(ours: np.ndarray, published: np.ndarray) -> float:
    return np.abs(ours - published).mean()


@table_error.mistake("Cells that are too high cancel those too low. Take `np.abs` before the mean.")
def _(ours: np.ndarray, published: np.ndarray) -> float:
    return np.mean(ours - published)


@table_error.mistake("That is the total, which grows with the table. Take the mean.")
def _(ours: np.ndarray, published: np.ndarray) -> float:
    return np.abs(ours - published).sum()


@table_error.mistake("You took `abs` after the mean, when the errors had already cancelled.")
def _(ours: np.ndarray, published: np.ndarray) -> float:
    return abs(np.mean(ours - published))


@exercise(
    cases=_pairs_of_scores,
    draw=inputs.paired_margin,
    hints=[
        "Subtract first. From then on there is only one array, of n differences.",
        "`stats.t.ppf(0.975, n - 1)` is t, and `differences.std(ddof=1)` is s.",
    ],
)
def paired_margin(first: np.ndarray, second: np.ndarray) -> float:
    differences, n = first - second, len(first)
    return stats.t.ppf(0.975, n - 1) * differences.std(ddof=1) / np.sqrt(n)


@paired_margin.mistake(
    "That treats the methods as independent. Take the spread of the differences."
)
def _(first: np.ndarray, second: np.ndarray) -> float:
    variance, n = first.var(ddof=1) + second.var(ddof=1), len(first)
    return stats.t.ppf(0.975, n - 1) * np.sqrt(variance / n)


@paired_margin.mistake("That is the spread of single runs. A mean's is smaller: divide by √n.")
def _(first: np.ndarray, second: np.ndarray) -> float:
    return paired_margin.answer(first, second) * np.sqrt(len(first))


@paired_margin.mistake("NumPy's `std` divides by n. Pass `ddof=1` to divide by n − 1.")
def _(first: np.ndarray, second: np.ndarray) -> float:
    return paired_margin.answer(first, second) * np.sqrt(1 - 1 / len(first))


@paired_margin.mistake("1.96 is right only for many runs. With few, take t from `stats.t.ppf`.")
def _(first: np.ndarray, second: np.ndarray) -> float:
    return 1.96 * stats.sem(first - second)


@paired_margin.mistake("A 95% interval leaves 2.5% in each tail, so ask `ppf` for 0.975.")
def _(first: np.ndarray, second: np.ndarray) -> float:
    return stats.t.ppf(0.95, len(first) - 1) * stats.sem(first - second)


@exercise(
    cases=lambda: [
        (-1, 2, 3),
        (-8, 7, 3),
        (4, 9, 3),
        (0.5, 2, 3),
        (-1, 5, 3),
        (-5, 1, 3),
        (-2, 4, 5),
    ],
    draw=inputs.is_comparable,
    hints=[
        "Draw the interval, and the band from `-tolerance` to `tolerance`.",
        "Both ends of the interval must lie inside the band. Zero plays no part.",
    ],
)
def is_comparable(low: float, high: float, tolerance: float) -> bool:
    return -tolerance < low and high < tolerance


@is_comparable.mistake(
    "That says 'not significant'. A wide interval holds zero, yet shows nothing."
)
def _(low: float, high: float, tolerance: float) -> bool:
    return low <= 0 <= high


@is_comparable.mistake("You looked at the mean alone. The whole interval must be inside the band.")
def _(low: float, high: float, tolerance: float) -> bool:
    return abs(low + high) / 2 < tolerance


@is_comparable.mistake("An interval that touches the tolerance does not rule it out: use `<`.")
def _(low: float, high: float, tolerance: float) -> bool:
    return -tolerance <= low and high <= tolerance


@is_comparable.mistake("Check the lower end too: a large loss is no more comparable than a gain.")
def _(low: float, high: float, tolerance: float) -> bool:
    return high < tolerance


@exercise(
    cases=lambda: [
        (np.array([[0.7, 0.9], [0.8, 0.6]]), np.array([[0.85, 0.75], [0.7, 0.8]])),
        tuple(np.random.default_rng(0).uniform(0.5, 1, (2, 4, 3)).round(2)),
        (np.array([[0.9, 0.6], [0.7, 0.8]]), np.array([[0.6, 0.8], [0.65, 0.7]])),
    ],
    draw=inputs.tuned_score,
    hints=[
        "`validation.argmax(axis=1)` is each run's choice.",
        "`test[np.arange(len(test)), choices]` picks one column in each row.",
    ],
)
def tuned_score(validation: np.ndarray, test: np.ndarray) -> float:
    choices = validation.argmax(axis=1)
    return test[np.arange(len(test)), choices].mean()


@tuned_score.mistake("You chose by the test scores, which flatters the result. Use `validation`.")
def _(validation: np.ndarray, test: np.ndarray) -> float:
    return test.max(axis=1).mean()


@tuned_score.mistake("The best point of the test curve is still a choice made on the test set.")
def _(validation: np.ndarray, test: np.ndarray) -> float:
    return test.mean(axis=0).max()


@tuned_score.mistake("The winner's validation score includes its luck. Report its test score.")
def _(validation: np.ndarray, test: np.ndarray) -> float:
    return validation.max(axis=1).mean()


@tuned_score.mistake("Choose in each run: one run's validation links are another's test links.")
def _(validation: np.ndarray, test: np.ndarray) -> float:
    return test[:, validation.mean(axis=0).round(9).argmax()].mean()


@tuned_score.mistake("`test[:, choices]` tries every choice in every run. Index the rows too.")
def _(validation: np.ndarray, test: np.ndarray) -> float:
    return test[:, validation.argmax(axis=1)].mean()
