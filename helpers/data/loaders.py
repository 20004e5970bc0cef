"""From each named data set's own files to a Graph."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.core.graph import Graph
from helpers.core.resources import bundled_folder
from helpers.data.downloads import fetch


def bundled(name: str, label: str | None = None) -> Graph:
    """A set in the course's own folder. Its nodes have numbers, or a list of words."""
    folder = bundled_folder("data") / name
    nodes = pd.read_csv(folder / "nodes.csv", dtype=str, na_filter=False).set_index("id")
    parts: dict[str, Any] = {}
    if label:
        parts["labels"], parts["class_names"] = pd.factorize(nodes.pop(label))
    if "words" in nodes:
        words = pd.Index((folder / "words.txt").read_text(encoding="utf-8").split())
        uses = nodes["words"].str.split().explode().dropna()
        cells = nodes.index.get_indexer(uses.index), words.get_indexer(uses)
        counts = sparse.csr_array((np.ones(len(uses)), cells), (len(nodes), len(words)))
        parts |= {"attributes": counts, "attribute_names": words}
    else:
        parts["attributes"] = nodes
    return _plain(nodes.index, _cells(folder / "links.csv", ",")[1:], **parts)


def webkb(site: str) -> Graph:
    """One university's pages, with their words and kinds."""
    pages = _cells(fetch(f"webkb/{site}.content"), "\t")
    classes, labels = np.unique(pages[:, -1], return_inverse=True)
    return _plain(
        pages[:, 0],
        _cells(fetch(f"webkb/{site}.cites"), " "),
        attributes=sparse.csr_array(pages[:, 1:-1].astype(float)),
        attribute_names=[f"w{number}" for number in range(pages.shape[1] - 2)],
        labels=labels,
        class_names=classes,
    )


def facebook(ego: str) -> Graph:
    """One person's friends, with their anonymised profiles."""
    people, lines, links = (
        _cells(fetch(f"facebook/{ego}.{part}"), " ") for part in ("feat", "featnames", "edges")
    )
    names = [f"{line[1].removesuffix(';anonymized')} {line[-1]}" for line in lines]
    attributes = sparse.csr_array(people[:, 1:].astype(float))
    return _plain(people[:, 0], links, attributes=attributes, attribute_names=names)


def contacts(file: str) -> Graph:
    """People face to face, in spells of 20 seconds. Labels are roles on a ward, or classes."""
    columns = ["time", "i", "j", "class i", "class j"]
    log = pd.read_csv(fetch(f"contacts/{file}"), sep="\t", names=columns)
    people, first = np.unique(log[["i", "j"]].to_numpy(), return_index=True)
    roles = log[["class i", "class j"]].to_numpy().ravel()[first]
    classes, labels = np.unique(roles, return_inverse=True)
    return _graph(people, log["i"], log["j"], times=log["time"], labels=labels, class_names=classes)


def college() -> Graph:
    """Messages from student to student."""
    log = pd.read_csv(fetch("college/collegemsg.csv.gz"))
    times = pd.to_datetime(log["Timestamp"], format="%m/%d/%y %I:%M %p")
    students = np.union1d(log["Source"], log["Target"])
    return _graph(students, log["Source"], log["Target"], times=times, directed=True)


def movielens() -> Graph:
    """Users on side 0 and the films that they rated on side 1. The stars are the weights."""
    fetch("movielens/README.txt")  # its terms of use must stay beside the data
    ratings = pd.read_csv(fetch("movielens/ratings.csv"))
    films = pd.read_csv(fetch("movielens/movies.csv"), index_col="movieId")
    films = films.loc[np.unique(ratings["movieId"])]
    users = [f"user {number}" for number in np.unique(ratings["userId"])]
    genres = films["genres"].str.get_dummies("|").drop(columns="(no genres listed)")
    return _graph(
        [*users, *(f"film {number}" for number in films.index)],
        "user " + ratings["userId"].astype(str),
        "film " + ratings["movieId"].astype(str),
        weights=ratings["rating"],
        times=pd.to_datetime(ratings["timestamp"], unit="s"),
        sides=np.repeat([0, 1], [len(users), len(films)]),
        attributes=np.pad(genres, [(len(users), 0), (0, 0)]),
        attribute_names=genres.columns,
        display_names=[*users, *films["title"].str.strip()],
    )


def twitch() -> Graph:
    """Streamers who follow each other, with their accounts' raw figures. Few are partners."""
    links = pd.read_csv(fetch("twitch/ENGB_edges.csv"))
    accounts = pd.read_csv(fetch("twitch/ENGB_target.csv"), index_col="new_id").sort_index()
    return _graph(
        accounts.index,
        links["from"],
        links["to"],
        attributes=accounts[["days", "mature", "views"]],
        labels=accounts["partner"],
        class_names=["not a partner", "partner"],
    )


def _cells(path: Path, separator: str) -> np.ndarray:
    return np.loadtxt(path, object, None, separator, quotechar='"', ndmin=2, encoding="utf-8")


def _plain(names: Any, links: np.ndarray, **parts: Any) -> Graph:
    """As in the papers, a mutual citation is one link."""
    return replace(_graph(names, *links.T, **parts), rows=None)


def _graph(names: Any, sources: Any, targets: Any, **parts: Any) -> Graph:
    names = pd.Index(names)
    links = np.column_stack([names.get_indexer(sources), names.get_indexer(targets)])
    return Graph.from_links(links, node_names=names.astype(str), **parts)
