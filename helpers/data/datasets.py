"""The named data sets. data/README.md gives their sources and licences."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from helpers.core.checks import check_choice
from helpers.core.graph import Graph
from helpers.core.pairs import distinct_pairs
from helpers.core.resources import bundled_folder
from helpers.data.downloads import fetch
from helpers.data.logs import LOADERS

BUNDLED = {"cora": "subject", "s50": "smoking", "dblp": None, "karate": "club"}  # label columns
WEBKB = ("cornell", "texas", "washington", "wisconsin")
FACEBOOK = ("facebook-0", "facebook-107", "facebook-348")


def load_dataset(name: str) -> Graph:
    """Load a data set by name, with all its labels.

    cora, s50, dblp and karate are bundled. The four WebKB sites, three Facebook graphs, hospital,
    primary-school, college, movielens and twitch are downloaded on first use, and raise
    `DatasetUnavailable` if that fails.

    >>> load_dataset("s50").class_names.tolist()
    ['non-smoker', 'smoker']
    """
    name = str(name).strip().lower()
    check_choice("name", name, [*BUNDLED, *WEBKB, *FACEBOOK, *LOADERS])
    if name in BUNDLED:
        return _bundled(bundled_folder("data") / name, BUNDLED[name])
    if name in LOADERS:
        return LOADERS[name]()
    return _webkb(name) if name in WEBKB else _facebook(name.removeprefix("facebook-"))


def _bundled(folder: Path, label: str | None) -> Graph:
    header, *rows = _rows(folder / "nodes.csv", ",")
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    names, labels = columns.pop("id"), columns.pop(label) if label else []
    if "words" in columns:
        features = (folder / "words.txt").read_text(encoding="utf-8").split()
        texts = [text.split() for text in columns["words"]]
        words = _numbers((word for text in texts for word in text), features)
        starts = np.cumsum([0, *map(len, texts)])
        attributes = sparse.csr_array(
            (np.ones(len(words)), words, starts), shape=(len(names), len(features))
        )
    else:
        features = list(columns)
        attributes = np.array(list(columns.values()), float).reshape(-1, len(names)).T
    links = _rows(folder / "links.csv", ",")[1:]
    return _graph(names, links, attributes, features, labels, list(dict.fromkeys(labels)))


def _webkb(site: str) -> Graph:
    rows = _rows(fetch(f"webkb/{site}.content"), "\t")
    names, labels = [row[0] for row in rows], [row[-1] for row in rows]
    attributes = sparse.csr_array(np.array([row[1:-1] for row in rows], float))
    features = [f"w{number}" for number in range(attributes.shape[1])]
    links = _rows(fetch(f"webkb/{site}.cites"), " ")
    return _graph(names, links, attributes, features, labels, sorted(set(labels)))


def _facebook(ego: str) -> Graph:
    rows = _rows(fetch(f"facebook/{ego}.feat"), " ")
    attributes = sparse.csr_array(np.array([row[1:] for row in rows], float))
    lines = _rows(fetch(f"facebook/{ego}.featnames"), " ")
    features = [f"{line[1].removesuffix(';anonymized')} {line[-1]}" for line in lines]
    links = _rows(fetch(f"facebook/{ego}.edges"), " ")
    return _graph([row[0] for row in rows], links, attributes, features, [], [])


def _rows(path: Path, separator: str) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def _numbers(items: Iterable[str], names: Sequence[str]) -> np.ndarray:
    """Each item's position among the names."""
    number_of = {name: number for number, name in enumerate(names)}
    return np.array([number_of[item] for item in items], int)


def _graph(
    names: Sequence[str],
    links: list[list[str]],
    attributes: Any,
    features: list[str],
    labels: Sequence[str],
    classes: list[str],
) -> Graph:
    pairs = _numbers((name for link in links for name in link), names).reshape(-1, 2)
    return Graph.from_links(
        distinct_pairs(pairs, len(names)),  # as in the papers, a mutual citation is one link
        attributes=attributes,
        labels=_numbers(labels, classes) if classes else None,
        node_names=names,
        attribute_names=features,
        class_names=classes,
    )
