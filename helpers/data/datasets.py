"""The named data sets. data/README.md gives their sources and licences."""

from collections.abc import Callable
from functools import partial

from helpers.core.checks import check_choice
from helpers.core.graph import Graph
from helpers.data import loaders

WEBKB = ("cornell", "texas", "washington", "wisconsin")
FACEBOOK = ("facebook-0", "facebook-107", "facebook-348")
LOADERS: dict[str, Callable[[], Graph]] = {
    "cora": partial(loaders.bundled, "cora", label="subject"),
    "s50": partial(loaders.bundled, "s50", label="smoking"),
    "dblp": partial(loaders.bundled, "dblp"),
    "karate": partial(loaders.bundled, "karate", label="club"),
    **{site: partial(loaders.webkb, site) for site in WEBKB},
    **{name: partial(loaders.facebook, name.removeprefix("facebook-")) for name in FACEBOOK},
    "hospital": partial(loaders.contacts, "hospital_lyon_contacts.dat.gz"),
    "primary-school": partial(loaders.contacts, "primaryschool.csv.gz"),
    "college": loaders.college,
    "movielens": loaders.movielens,
    "twitch": loaders.twitch,
}


def load_dataset(name: str) -> Graph:
    """Load a data set by name, with all its labels.

    cora, s50, dblp and karate are bundled. The four WebKB sites, three Facebook graphs, hospital,
    primary-school, college, movielens and twitch are downloaded on first use, and raise
    `DatasetUnavailable` if that fails.

    >>> load_dataset("s50").class_names.tolist()
    ['non-smoker', 'smoker']
    """
    name = str(name).strip().lower()
    check_choice("name", name, LOADERS)
    return LOADERS[name]()
