"""What `complete` hands back, under the user's own names."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.completion import display, saving
from helpers.completion.explaining import weigh_evidence
from helpers.completion.labelling import Labelling
from helpers.completion.linking import Linking
from helpers.completion.recommending import choose_recommender
from helpers.core.candidates import can_link
from helpers.core.checks import check_count
from helpers.core.graph import Graph
from helpers.core.splits import without_labels


class Completion:
    """A graph's missing labels and likeliest missing links, with how far to trust them.

    given    the graph that `complete` was given
    graph    that graph with a label for every node; suggested links are not added
    labels   node, label, known, confidence, then p(class) for each class
    links    source, target, score, best first
    hits     mean, low, high: how many of the links to expect to be real
    report   task, method, chosen, measure, score, low, high, note
    classes  class, known, recall, precision, AUC
    notes    what could not be predicted or tested, and why
    record   the methods, the settings and the notes
    """

    def __init__(self, given: Graph, labelling: Labelling, linking: Linking) -> None:
        self.given, self._labelling, self._linking = given, labelling, linking
        self.graph = given.with_labels(labelling.labels)
        self.labels = self._label_table()
        self.links = self._named(linking.links, "source", "target")
        self.hits, self.classes = linking.hits, labelling.classes
        self.report = pd.concat([labelling.report, linking.report], ignore_index=True)
        self.notes = labelling.notes + linking.notes
        self.record: dict[str, Any] = {
            "classifier": labelling.name,
            "link_predictor": linking.name,
            "seed": linking.seed,
            "n_links": linking.k,
            "n_candidates": None if linking.candidates is None else len(linking.candidates),
            "horizon": linking.horizon,
            "repeats": linking.repeats,
            "left_out": labelling.left_out,
            "notes": self.notes,
        }
        self._explained: dict[tuple, pd.DataFrame] = {}

    @cached_property
    def suspects(self) -> pd.DataFrame:
        """Known labels that look wrong, worst first: node, label, predicted, confidence."""
        table, names = self._labelling.suspects(), self.given.class_names
        table = table.assign(label=names[table["label"]], predicted=names[table["predicted"]])
        return self._named(table, "node")

    def recommend(self, node: Any = None, k: int = 10) -> pd.DataFrame:
        """The k best new links of one node, of a list of nodes, or of every node."""
        check_count("k", k)
        linking, graph = self._linking, self._linking.graph
        asked = node if pd.api.types.is_list_like(node) and not isinstance(node, tuple) else [node]
        nodes = None if node is None else np.array([self.number(each) for each in asked], int)
        if linking.name is None:
            return self.links
        if (pairs := linking.candidates) is None:
            table = self._recommender.recommend(graph, k, nodes, repeats=linking.repeats)
        else:
            pairs = pairs if graph.directed else np.vstack([pairs, pairs[:, ::-1]])
            pairs = pairs if nodes is None else pairs[np.isin(pairs[:, 0], nodes)]
            table = pd.DataFrame(pairs, columns=["source", "target"])
            table["score"] = self._recommender.decision_function(graph, pairs).round(9)
            table = table.sort_values(["source", "score"], ascending=[True, False])
            table = table.groupby("source").head(k)
        return self._named(table, "source", "target")

    @cached_property
    def _recommender(self) -> Any:
        """The predictor with the best recall for each node, which may not be that of `links`."""
        name, model, recalls = choose_recommender(self._linking)
        self.record |= {"recommender": name, "recall@20": recalls}
        return model

    def explain(self, node: Any, other: Any = None) -> pd.DataFrame:
        """The evidence for a node's label, or for a link between two nodes, strongest first.

        `effect` is how far the label's probability, or the link's score, falls without that
        neighbour, or with a typical value in that attribute's place.
        """
        ends = tuple(self.number(end) for end in ([node] if other is None else [node, other]))
        return self.evidence(*ends).drop(columns="number")

    def evidence(self, *ends: int) -> pd.DataFrame:
        """`explain` by node numbers, with each neighbour's or column's `number`, for figures."""
        if ends not in self._explained:
            explain = self._explain_label if len(ends) == 1 else self._explain_link
            table, columns, about = explain(np.array(ends))
            is_node, numbers = (table["kind"] == "neighbour").to_numpy(), table["number"].to_numpy()
            evidence = np.empty(len(table), dtype=object)
            evidence[is_node] = self.given.node_names[numbers[is_node]]
            evidence[~is_node] = columns[numbers[~is_node]]
            table.insert(1, "evidence", evidence)
            if (titles := self.given.display_names) is not None:
                table.insert(2, "name", np.where(is_node, titles[numbers * is_node], ""))
            self._explained[ends] = table.reset_index(drop=True)
            self._explained[ends].attrs["about"] = about
        return self._explained[ends]

    def _explain_label(self, ends: np.ndarray) -> tuple[pd.DataFrame, np.ndarray, str]:
        labelling, graph, label = self._labelling, self._labelling.graph, self.graph.labels[ends[0]]
        if labelling.name is None:
            raise ValueError(f"There is no prediction to explain. {labelling.notes[0]}")
        model, about = labelling.model, f"Why {self.title(ends[0])} is predicted to be"
        if graph.known[ends[0]]:  # a known label would be its own explanation
            graph = without_labels(graph, ends)
            model = clone(model).fit(graph)
            label = model.predict(graph)[ends[0]]
            known_as = graph.class_names[self.given.labels[ends[0]]]
            about = f"Why {self.title(ends[0])}, known as {known_as}, would be predicted to be"
        table = weigh_evidence(
            graph, ends, lambda g, at: labelling.beliefs(model.predict_proba(g)[at])[0, label]
        )
        others = table.loc[table["kind"] == "neighbour", "number"]
        table.loc[others.index, "value"] = [
            f"{graph.class_names[self.graph.labels[n]]}{'' if graph.known[n] else ' (predicted)'}"
            for n in others
        ]
        return table, graph.attribute_names, f"{about} {graph.class_names[label]}"

    def _explain_link(self, ends: np.ndarray) -> tuple[pd.DataFrame, np.ndarray, str]:
        linking, graph, titles = self._linking, self._linking.graph, [*map(self.title, ends)]
        if linking.name is None:
            raise ValueError(f"There is no prediction to explain. {linking.notes[0]}")
        if ends[0] == ends[1]:
            raise ValueError("A link needs two different nodes. For a label, use explain(node).")
        if not can_link(graph, ends[None])[0]:
            raise ValueError(
                f"No link can run from {titles[0]} to {titles[1]}: this graph's links all run from "
                "one side to the other. Give a node of each side, as the rows of result.links do."
            )
        is_suggested = graph.keys(ends[None])[0] in graph.keys(graph.as_pairs(linking.links))
        model = linking.model if is_suggested else self._recommender
        if not linking.repeats:  # a known link would be its own explanation
            graph = graph.without_links([ends])
        table = weigh_evidence(graph, ends, lambda g, at: model.decision_function(g, [at])[0])
        others = table.loc[table["kind"] == "neighbour", "number"]
        roles = ["", f"linked to {titles[0]}", f"linked to {titles[1]}", "linked to both"]
        table.loc[others.index, "value"] = [
            "their own link" if n in ends else roles[graph.has_links(np.c_[ends, [n, n]]) @ [1, 2]]
            for n in others
        ]
        columns = graph.attribute_names
        if graph.link_attributes is not graph.attributes:
            columns = np.char.mod("link attribute %d", np.arange(graph.link_attributes.shape[1]))
        return table, columns, f"Why {titles[0]} might link to {titles[1]}"

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the tables as CSV, the graph as GraphML, and the record as JSON."""
        return saving.save_result(self, folder, overwrite)

    def explanations(self) -> pd.DataFrame:
        """Every explanation asked for so far in one table, with those of the best guesses."""
        guesses = self.labels.loc[~self.given.known, "confidence"]
        if self._labelling.name is not None and len(guesses):
            self.evidence(int(guesses.round(9).idxmax()))
        if len(self.links):
            self.evidence(*self.given.as_pairs(self._linking.links)[0].tolist())
        names = self.given.node_names
        tables = [
            table.assign(node=str(names[ends[0]]), other=str(names[ends[1]]) if ends[1:] else None)
            for ends, table in self._explained.items()
        ]
        columns = ["node", "other", "kind", "evidence", "name", "value", "effect"]
        table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
        return table.filter(columns)

    def number(self, node: Any) -> int:
        """A node's number, from its name or display name. Names match as text: 7 finds "7"."""
        try:
            return int(self.given.node_numbers([str(node)], "node")[0])
        except ValueError:
            if not isinstance(node, int | np.integer) or str(self.given.node_names[0]).isdigit():
                raise ValueError(
                    f"No node, or more than one, is named {str(node)!r}. "
                    "Use a name from the node column of result.labels."
                ) from None
            return int(self.given.node_numbers([node], "node")[0])

    def title(self, number: int) -> str:
        """What to call a node in a sentence or a figure."""
        titles = self.given.display_names
        return str(titles is not None and titles[number] or self.given.node_names[number])

    def _label_table(self) -> pd.DataFrame:
        graph, probabilities = self.graph, self._labelling.probabilities
        nodes = np.arange(graph.n_nodes)
        names = np.append(graph.class_names.astype(object), [None])  # the label -1 has no name
        table = pd.DataFrame({"node": nodes, "label": names[graph.labels]}).infer_objects()
        table["known"] = self.given.known
        table["confidence"] = probabilities[nodes, graph.labels] if graph.n_classes else 0.0
        chances = pd.DataFrame(probabilities, columns=[f"p({name})" for name in graph.class_names])
        return self._named(table, "node").join(chances)

    def _named(self, table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        """Put names in place of the node numbers in these first columns, then any display names."""
        named = table.reset_index(drop=True)
        for place, column in enumerate(columns, len(columns)):
            numbers = table[column].to_numpy(int)
            named[column] = self.given.node_names[numbers]
            if self.given.display_names is not None:
                heading = "name" if column == "node" else f"{column}_name"
                named.insert(place, heading, self.given.display_names[numbers])
        return named

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_page(self)
