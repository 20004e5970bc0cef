"""How the result of `complete` shows itself, as text and in a notebook."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.summary import as_html

SHOWN = 5  # rows of labels and of links
MOST_CLASSES = 12
HOW_TO_READ = (
    "Expect each score to fall between low and high 19 times in 20. AUC is how often a real link "
    "outranks a pair that is none. Such pairs are so many that even at a high AUC most suggested "
    "links may be wrong: go by the number expected to be real."
)


def headlines(result: Any) -> Iterator[str]:
    """What to expect of the links and of the labels, a sentence each."""
    if len(result.links) and not np.isnan(result.hits.mean):
        horizon = result.record["horizon"]
        when = "if one link in ten is missing from the graph, at random"
        when = f"by the time the table has {100 * horizon:g}% more rows" if horizon else when
        mean, low, high = (f"{count:,.0f}" for count in result.hits)
        yield (
            f"Expect about {mean} of the {len(result.links):,} suggested links to be real "
            f"({low} to {high}), {when}."
        )
    chosen, *rivals = result.report.query("task == 'labels'").itertuples()
    if not np.isnan(chosen.score) and not result.given.known.all():
        simple = {row.method.partition(":")[0]: f"{row.score:.0%}" for row in rivals}
        linkless = simple.get("best without links")
        yield (
            f"Expect {chosen.score:.0%} of the predicted labels to be right ({chosen.low:.0%} to "
            f"{chosen.high:.0%}). Guessing the commonest class gets {simple['commonest class']}"
            + (f", and the best model without links {linkless}." if linkless else ".")
        )


def _parts(result: Any) -> Iterator[str | pd.DataFrame]:
    yield from [*headlines(result), *result.notes]
    labels = result.labels.loc[:, :"confidence"]
    predicted = labels[~labels["known"] & labels["label"].notna()].drop(columns="known")
    if len(predicted):
        yield from [f"Predicted labels: {len(predicted):,}, in .labels", predicted.head(SHOWN)]
    if result.classes["recall"].notna().any():
        worst = result.classes.nsmallest(MOST_CLASSES, "recall").sort_index()
        which = "Each class" if len(result.classes) <= MOST_CLASSES else "The hardest classes"
        yield from [f"{which}, tested on hidden labels, in .classes", worst]
    if len(result.links):
        yield from [f"Suggested links: {len(result.links):,}, in .links", result.links.head(SHOWN)]
    if len(report := result.report.dropna(subset="score").drop(columns=["chosen", "note"])):
        yield from ["Each method, tested on what was hidden, in .report", report, HOW_TO_READ]


def as_text(result: Any) -> str:
    return "\n\n".join(
        part if isinstance(part, str) else part.map(_cell).to_string(index=False)
        for part in _parts(result)
    )


def as_page(result: Any) -> str:
    return "".join(
        f"<p>{as_html(part)}</p>" if isinstance(part, str) else _html(part)
        for part in _parts(result)
    )


def _cell(value: Any) -> str:
    return f"{value:.2f}".replace("nan", "–") if isinstance(value, float) else str(value)


def _html(table: pd.DataFrame) -> str:
    head = "".join(f"<th>{name}</th>" for name in table)
    rows = table.map(lambda value: f"<td>{as_html(_cell(value))}</td>").agg("".join, axis=1)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="margin-left: 0"><thead><tr>{head}</tr></thead>{body}</table>'
