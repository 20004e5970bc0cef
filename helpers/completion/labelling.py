"""The label half of `complete`: test, choose, predict, and claim no more than the test showed."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import f1_score, precision_recall_fscore_support

from helpers.completion import screening, validation
from helpers.completion.classifiers import answers, classifiers
from helpers.completion.validation import ENOUGH, MIN_KNOWN, Row
from helpers.core.features import reciprocal, shares, with_known
from helpers.core.graph import Graph, likeliest
from helpers.core.progress import progress
from helpers.core.splits import deal_folds, without_labels
from helpers.core.tables.text import listing

UNLIKE = 0.65  # the AUC at telling known nodes from unknown ones, beyond which no test mirrors
BASELINE = 150  # labels that the best model without links is tested on, however far behind
POWERS = [1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1]  # a power below 1 softens probabilities
FAVOURS = [0, 0.25, 0.5, 0.75, 1]  # from choosing the likeliest class, to treating all as equal


class Labelling:
    """A graph's predicted labels, the classifier behind them, and how it fared on hidden ones."""

    def __init__(self, graph: Graph, seed: int) -> None:
        self.graph, self.seed = graph, seed
        self.counts = np.bincount(graph.labels[graph.known], minlength=graph.n_classes)
        self.shares = self.counts / max(self.counts.sum(), 1)
        self.is_rare = (self.counts >= 8) & (10 * self.counts <= self.counts.max(initial=0))
        self.name: str | None = None
        self.notes: list[str] = []
        self.classes = pd.DataFrame({"class": graph.class_names, "known": self.counts})
        self.classes[["recall", "precision", "AUC"]] = np.nan
        self.tested, self.left_out = np.zeros(0, dtype=int), list[str]()
        self.power, self.favour, self.unlikeness = 1.0, 0.0, 0.5
        self.rows: list[Row] = [{"method": "chosen: none"}]
        if np.count_nonzero(self.counts) < 2:
            self._give_up()
        else:
            self._run()
        self.report = validation.report("labels", "accuracy", self.rows, self.notes)

    def _give_up(self) -> None:
        graph = self.graph
        self.probabilities, self.labels = with_known(graph, None), graph.labels
        if graph.known.any():
            self.labels = np.full(graph.n_nodes, self.counts.argmax())
            self.notes += [
                "Every known label is of one class, so nothing tells classes apart. The other "
                "nodes get that class with a confidence of 0. Label some nodes of another class."
            ]
        else:
            self.notes += ["No label is known, so none was predicted."]

    def _run(self) -> None:
        self.graph, self.left_out = screening.without_leaks(self.graph, self.seed)
        graph = self.graph
        if self.left_out:
            self.notes += [
                "Not used for labels, because they are filled in where the label is known and "
                f"blank where it is not: {listing(self.left_out)}."
            ]
        self.linked, self.linkless = classifiers(graph, self.seed)
        self.methods, self.islands = self.linked | self.linkless, screening.on_islands(graph)
        self.name, self.fallback = "DiffusionClassifier", None
        if self.counts.sum() >= MIN_KNOWN:
            self.unlikeness = screening.unlikeness(graph, self.seed)
            self._choose(self._test())
        else:
            self.rows = [{"method": f"chosen: {self.name}"}]
            self.fallback = next((model.fit(graph) for model in self.linkless.values()), None)
            self.notes += [
                f"Too few labels are known to test the predicted ones: that takes {MIN_KNOWN}, "
                f"and this graph has {self.counts.sum()}. Treat them as guesses."
            ]
        self.model = clone(self.methods[self.name]).fit(graph)
        beliefs = self._doubt_islands(self.beliefs(self.model.predict_proba(graph)))
        self.labels = np.where(graph.known, graph.labels, self.decide(beliefs, self.favour))
        self.probabilities = with_known(graph, beliefs)

    def _folds(self, enough: float) -> list[np.ndarray]:
        known = np.flatnonzero(self.graph.known)
        # With many labels, a fifth is hardly more missed than a tenth, and takes half the time.
        n_folds = 10 if len(known) < 100 else max(5, int(len(known) // (2 * enough)))
        classes = self.graph.labels[known]
        return deal_folds(known, n_folds, classes=classes, enough=enough, seed=self.seed)

    def _test(self) -> dict[str, np.ndarray]:
        """Hide known labels a fold at a time, and gather the answers of methods still in."""
        folds = self._folds(max(ENOUGH, 100 / self.shares[self.is_rare].min(initial=1)))
        self.tested = np.concatenate(folds)
        given = {name: np.zeros((0, self.graph.n_classes)) for name in self.methods}
        running, self.n_stranded = list(self.methods), 0
        for fold, hidden in enumerate(progress(folds, "Testing classifiers")):
            self.n_stranded += screening.on_islands(without_labels(self.graph, hidden))[
                hidden
            ].sum()
            for name in running:
                new = answers(self.methods[name], self.graph, hidden)
                given[name] = np.vstack([given[name], new])
            running = self._still_in(self._merits(given, running), fold)
        return given

    def _still_in(self, merits: pd.DataFrame, fold: int) -> list[str]:
        """The methods worth another fold. Those without links are owed a fair baseline first."""
        if len(merits) < 30:
            return list(merits)
        groups = [merits.filter(self.linked), merits.filter(self.linkless)]
        for group in groups:  # trees are slow, so from the second fold on they must lead
            for name in group.columns[1:]:
                if fold and "Boosted" in name and (group[name] - group.iloc[:, 0]).sum() < 1e-9:
                    del merits[name]
        staying = validation.contenders(merits)
        if len(merits) < BASELINE and (baselines := merits.filter(self.linkless)).size:
            staying += validation.contenders(baselines)
        return [name for name in merits if name in staying]

    def _merits(self, given: dict[str, np.ndarray], names: Iterable[str]) -> pd.DataFrame:
        """A column for each of these methods that has been tested as long as any of them."""
        most = max(len(given[name]) for name in names)
        return pd.DataFrame({n: self._merit(given[n]) for n in names if len(given[n]) == most})

    def _merit(self, beliefs: np.ndarray) -> np.ndarray:
        """What a method earns on each tested node: 1 for the right label, as a rule.

        Accuracy is blind to a rare class. With one, the merits average to the classes' mean AUC.
        """
        truth = self.graph.labels[self.tested[: len(beliefs)]]
        if not self.is_rare.any():
            return 1.0 * (likeliest(beliefs) == truth)
        weights = reciprocal(np.bincount(truth).clip(min=5))[truth]
        wins = np.nan_to_num(_wins(beliefs, truth), nan=0.5)
        return wins * weights / weights.mean()

    def _choose(self, given: dict[str, np.ndarray]) -> None:
        truth = self.graph.labels[self.tested]
        merits = self._merits(given, given)
        self.name = validation.choose(merits)
        self.held_out = given[self.name]
        own = np.arange(len(truth)), truth
        fits = [np.log(_softened(self.held_out, power)[own] + 1e-3).sum() for power in POWERS]
        self.power = POWERS[int(np.argmax(np.round(fits, 6)))]
        self.favour = self._favour(self.beliefs(self.held_out), truth)

        credits = pd.DataFrame(
            {name: pd.Series(likeliest(p) == truth[: len(p)]) for name, p in given.items()}
        ).astype(float)
        credits["commonest class"] = 1.0 * (truth == self.counts.argmax())
        guesses = {name: self.decide(self.beliefs(given[name]), self.favour) for name in merits}
        delivered = 1.0 * pd.DataFrame(guesses).eq(truth, axis=0)
        columns = {f"chosen: {self.name}": validation.after_choosing(delivered, merits)}
        if self.linkless:
            merits = self._merits(given, self.linkless)
            best = validation.choose(merits)
            title = f"best without links: {best.removesuffix(' without links')}"
            columns[title] = validation.after_choosing(credits[: len(merits)], merits)
            blind = self._merit(np.broadcast_to(self.shares, given[best].shape))
            is_blind = "blind" in validation.contenders(merits[[best]].assign(blind=blind))
            self.fallback = None if is_blind else self.methods[best]
        self._describe(columns | dict(credits.items()), truth, guesses[self.name])

    def _favour(self, beliefs: np.ndarray, truth: np.ndarray) -> float:
        """How far to favour rare classes: for the best mean F1, within 2 points of accuracy."""
        if not self.is_rare.any():
            return 0.0
        guesses = [self.decide(beliefs, favour) for favour in FAVOURS]
        accuracy = np.mean(guesses == truth, axis=1)
        f1 = np.array([f1_score(truth, each, average="macro") for each in guesses])
        is_worth_it = (accuracy >= accuracy[0] - 0.02) & (f1 > f1[0] + 0.02)
        return FAVOURS[int(np.argmax(f1 * is_worth_it))]

    def _describe(self, credits: dict, truth: np.ndarray, guesses: np.ndarray) -> None:
        """Fill in the report's rows, the table of classes, and the notes."""
        if self.unlikeness > UNLIKE:
            measure = "accuracy among the known nodes"
            self.rows = [
                {"method": n, "score": c.mean(), "measure": measure} for n, c in credits.items()
            ]
            self.rows[0] = {"method": self.rows[0]["method"]}
            self.notes += [
                "No accuracy is forecast, because the nodes without a label are unlike those with "
                "one: their place in the graph or their attributes tell them apart (AUC "
                f"{self.unlikeness:.2f}). Expect worse than on the known nodes, and trust the "
                "confidences less. To get a forecast, label a random sample of the nodes."
            ]
            return
        n_unknown = int(np.sum(~self.graph.known))
        stranded = self.islands.sum() / max(n_unknown, 1) - self.n_stranded / len(truth)
        for name, credit in credits.items():
            expected = validation.forecast(credit, n_unknown or self.graph.n_nodes)
            shift = (self.unlikeness - 0.5) * credit.std()
            lost = max(stranded, 0) * max(expected["score"] - 1 / self.graph.n_classes, 0)
            expected["score"] -= lost  # on an island, count on no more than a guess
            self.rows += [{"method": name} | validation.widened(expected, shift + lost, shift)]
        del self.rows[0]
        numbers = np.arange(self.graph.n_classes)
        precision, recall, *_ = precision_recall_fscore_support(
            truth, guesses, labels=numbers, average=None, zero_division=np.nan
        )
        aucs = pd.Series(_wins(self.held_out, truth)).groupby(truth).mean()
        self.classes = self.classes.assign(recall=recall, precision=precision, AUC=aucs)
        if self.is_rare.any():
            rarest = np.where(self.is_rare, self.counts, np.inf).argmin()
            self.notes += [
                f"Accuracy says little of a rare class: {listing(self.graph.class_names[[rarest]])}"
                f" is {self.shares[rarest]:.1%} of the known labels, and the test found "
                f"{recall[rarest]:.0%} of its members. Rank nodes by its probability to find more."
                + " A node may get a rare class that is not its likeliest."
                * (self.favour > 0)
            ]
        elif self.rows[0]["low"] <= credits["commonest class"].mean():
            self.notes += [
                "Too little is known to be sure that the predicted labels beat a blind guess."
            ]

    def beliefs(self, probabilities: np.ndarray) -> np.ndarray:
        """A model's probabilities, made as modest as the test showed that they should be."""
        beliefs, is_seen = _softened(probabilities, self.power), self.counts > 0
        doubt = self.unlikeness - 0.5 if self.unlikeness > UNLIKE else 0
        return (1 - doubt) * beliefs + doubt * is_seen / is_seen.sum()

    def decide(self, beliefs: np.ndarray, favour: float) -> np.ndarray:
        """The likeliest class, once each has been divided by a power of its share."""
        return likeliest(beliefs * reciprocal(self.shares) ** favour)

    def _doubt_islands(self, beliefs: np.ndarray) -> np.ndarray:
        """Out of every label's reach, be no surer than a node's and its neighbours' attributes."""
        nodes = np.flatnonzero(self.islands)
        if not len(nodes) or self.fallback is None and self.name == "BoostedClassifier":
            return beliefs  # trees may learn from neighbours' attributes or from degrees alone
        support = np.tile(self.shares, (len(nodes), 1))
        if self.fallback is not None:
            part = self.graph.subgraph(nodes)
            own = self.fallback.predict_proba(part)
            support = shares(own + part.adjacency @ own)
        best = np.arange(len(nodes)), likeliest(beliefs[nodes])
        claimed, shown = (beliefs[nodes] - self.shares)[best], (support - self.shares)[best]
        trust = (shown * reciprocal(claimed.round(9))).clip(0.01, 1)[:, None]
        beliefs[nodes] = trust * beliefs[nodes] + (1 - trust) * self.shares
        return beliefs

    def suspects(self) -> pd.DataFrame:
        """Known nodes that got another class while hidden, the least believable label first."""
        nodes, beliefs = self.tested, np.zeros((0, max(self.graph.n_classes, 1)))
        if len(nodes) == self.counts.sum() > 0:
            beliefs = self.beliefs(self.held_out)
        elif len(nodes):
            folds = self._folds(np.inf)
            parts = [
                answers(clone(self.model), self.graph, f)
                for f in progress(folds, "Checking labels")
            ]
            nodes, beliefs = np.concatenate(folds), self.beliefs(np.vstack(parts))
        labels, guesses = self.graph.labels[nodes], likeliest(beliefs)
        table = pd.DataFrame({"node": nodes, "label": labels, "predicted": guesses})
        table["confidence"] = beliefs.max(axis=1)
        table["own"] = beliefs[np.arange(len(nodes)), labels].round(9)
        table = table[(guesses != labels) & (self.counts[labels] > 2)]  # else none could vouch
        return table.sort_values(["own", "node"], ignore_index=True).drop(columns="own")


def _softened(probabilities: np.ndarray, power: float) -> np.ndarray:
    return probabilities if power == 1 else shares((probabilities + 1e-4) ** power)


def _wins(beliefs: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each node, the share of other classes' nodes that it outranks as a member of its own."""
    ranks = pd.DataFrame(beliefs).round(9).rank().to_numpy()[np.arange(len(truth)), truth]
    among_own = pd.Series(ranks).groupby(truth).rank()
    return ((ranks - among_own) / (len(truth) - np.bincount(truth)[truth])).to_numpy()
