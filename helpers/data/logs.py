"""The data sets that come as tables of contacts, messages, ratings and accounts."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.graph import Graph
from helpers.data.downloads import fetch


def hospital() -> Graph:
    """Staff and patients of one ward, face to face in spells of 20 seconds. Labels are roles."""
    return _contacts(_contact_log("contacts/hospital_lyon_contacts.dat.gz"))


def primary_school() -> Graph:
    """Two days of contacts among pupils and teachers. Labels are school classes."""
    return _contacts(_contact_log("contacts/primaryschool.csv.gz"))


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


LOADERS: dict[str, Callable[[], Graph]] = {
    "hospital": hospital,
    "primary-school": primary_school,
    "college": college,
    "movielens": movielens,
    "twitch": twitch,
}


def _contact_log(file: str) -> pd.DataFrame:
    return pd.read_csv(fetch(file), sep="\t", names=["time", "i", "j", "class i", "class j"])


def _contacts(log: pd.DataFrame) -> Graph:
    people, first = np.unique(log[["i", "j"]].to_numpy(), return_index=True)
    roles = log[["class i", "class j"]].to_numpy().ravel()[first]
    classes, labels = np.unique(roles, return_inverse=True)
    return _graph(people, log["i"], log["j"], times=log["time"], labels=labels, class_names=classes)


def _graph(names: Any, sources: pd.Series, targets: pd.Series, **parts: Any) -> Graph:
    names = pd.Index(names)
    links = np.column_stack([names.get_indexer(sources), names.get_indexer(targets)])
    return Graph.from_links(links, node_names=names.astype(str), **parts)
