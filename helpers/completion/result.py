"""What `complete` hands back, and how it shows itself."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.core.graph import Graph
from helpers.core.summary import as_html

SHOWN = 5  # rows of labels and of links
HOW_TO_READ = (
    "Expect the score on the missing labels, or on a further tenth of links, to fall between low "
    "and high 19 times in 20, if they went missing at random. AUC is how often a missing link "
    "outranks a random non-link. Non-links are so many that even at a high AUC most suggested "
    "links may be wrong: treat them as leads."
)


@dataclass(frozen=True, eq=False, repr=False)
class Completion:
    """A graph's missing labels and likeliest missing links, with how far to trust them."""

    given: Graph
    graph: Graph  # the given graph with a label for every node; suggested links are not added
    labels: pd.DataFrame  # node, label, known, confidence, then p(class) for each class
    links: pd.DataFrame  # source, target, score, best first
    report: pd.DataFrame  # task, method, chosen, measure, score, low, high, note
    record: dict[str, Any]  # the methods, the seed and the notes

    @property
    def notes(self) -> list[str]:
        """What could not be predicted or tested, and why."""
        return self.record["notes"]

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the tables as CSV, the graph as GraphML, and the record as JSON."""
        from helpers.completion.saving import save_result  # NetworkX is slow to import

        return save_result(self, folder, overwrite)

    def _parts(self) -> list[str | pd.DataFrame]:
        predicted = self.labels[~self.labels["known"] & self.labels["label"].notna()]
        report = self.report.dropna(subset="score").drop(columns=["chosen", "note"])
        parts: list[str | pd.DataFrame] = list(self.notes)
        for heading, table in [
            (f"Predicted labels: {len(predicted):,}, in .labels", predicted),
            (f"Suggested links: {len(self.links):,}, in .links", self.links),
        ]:
            first = table.filter(["node", "label", "confidence", "source", "target", "score"])
            parts += [heading, first.head(SHOWN)] if len(table) else []
        return parts + (["Cross-validated quality", report, HOW_TO_READ] if len(report) else [])

    def __repr__(self) -> str:
        return "\n\n".join(
            part if isinstance(part, str) else part.to_string(index=False, float_format=_cell)
            for part in self._parts()
        )

    def _repr_html_(self) -> str:
        return "".join(
            f"<p>{as_html(part)}</p>" if isinstance(part, str) else _html(part)
            for part in self._parts()
        )


def _cell(value: Any) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def _html(table: pd.DataFrame) -> str:
    head = "".join(f"<th>{name}</th>" for name in table)
    rows = table.map(lambda value: f"<td>{as_html(_cell(value))}</td>").agg("".join, axis=1)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="margin-left: 0"><thead><tr>{head}</tr></thead>{body}</table>'
