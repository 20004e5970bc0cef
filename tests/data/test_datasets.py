"""The named data sets, and their download from a local server."""

import hashlib
import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from helpers import DatasetUnavailable, fill_cache, homophily, load_dataset
from helpers.data import downloads

FILES = {
    "webkb/texas.content": b"a\t0\t1\tstudent\nb\t1\t1\tcourse\n",
    "webkb/texas.cites": b"a b\nb a\na a\n",
}
PUBLISHED = {  # nodes, links, attributes, classes
    "cora": (2708, 5278, 1433, 7),
    "s50": (50, 77, 3, 2),
    "dblp": (3289, 10187, 583, 0),
    "karate": (34, 78, 0, 2),
    "cornell": (195, 283, 1703, 5),
    "texas": (187, 280, 1703, 5),
    "washington": (230, 366, 1703, 5),
    "wisconsin": (265, 459, 1703, 5),
    "facebook-0": (347, 2519, 224, 0),
    "facebook-107": (1045, 26749, 576, 0),
    "facebook-348": (227, 3192, 161, 0),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_sizes(name):
    try:
        graph = load_dataset(name)
    except DatasetUnavailable as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))
    sizes = (graph.n_nodes, graph.n_links, graph.attributes.shape[1], graph.n_classes)
    assert sizes == PUBLISHED[name]
    assert graph.known.all() or graph.n_classes == 0


def test_cora_lines_up_in_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cora = load_dataset("Cora")
    assert np.bincount(cora.labels).tolist() == [818, 180, 217, 426, 351, 418, 298]
    assert (cora.class_names[0], cora.attributes.sum()) == ("Neural_Networks", 49216)
    assert round(homophily(cora), 2) == 0.81


def test_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match="'cora'.*'facebook-348'"):
        load_dataset("corra")


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves tmp_path/served in place of the internet, with tmp_path/cache as the cache."""
    (tmp_path / "served/webkb").mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as local:
        threading.Thread(target=local.serve_forever, args=[0.01], daemon=True).start()
        sources = {}
        for file, data in FILES.items():
            (tmp_path / "served" / file).write_bytes(data)
            url = f"http://127.0.0.1:{local.server_port}/{file}"
            sources[file] = {"url": url, "sha256": hashlib.sha256(data).hexdigest()}
        monkeypatch.setattr(downloads, "sources", lambda: sources)
        monkeypatch.setenv("LINKLAB_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield local
        local.shutdown()


def cached(tmp_path):
    return sorted(path for path in (tmp_path / "cache").rglob("*") if path.is_file())


def test_downloads_once_with_a_progress_bar(server, monkeypatch, capsys):
    monkeypatch.setenv("LINKLAB_QUIET", "0")
    assert load_dataset("texas").labels.tolist() == [1, 0]
    assert "100%" in capsys.readouterr().err
    assert load_dataset("texas").n_links == 1
    assert capsys.readouterr().err == ""  # neither a bar nor a request in the server's log


def test_a_filled_cache_is_readable_by_all_and_never_written_to(server, tmp_path):
    fill_cache()
    assert [path.stat().st_mode & 0o004 for path in cached(tmp_path)] == [4, 4]
    times = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*")}
    assert load_dataset("texas").n_nodes == 2
    assert times == {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*")}


@pytest.mark.parametrize(("data", "message"), [(b"a\t0", "corrupt"), (None, "not be downloaded")])
def test_a_bad_download_leaves_no_cache(server, tmp_path, data, message):
    served = tmp_path / "served/webkb/texas.content"
    served.write_bytes(data) if data else served.unlink()
    with pytest.raises(DatasetUnavailable, match=message) as caught:
        load_dataset("texas")
    assert "\n" not in str(caught.value) and cached(tmp_path) == []


def test_a_damaged_cache_is_mended(server, tmp_path):
    fill_cache()
    (tmp_path / "cache/webkb/texas.cites").write_bytes(b"")
    assert load_dataset("texas").n_links == 1


def test_a_cache_that_cannot_be_written(server, tmp_path):
    (tmp_path / "cache").write_bytes(b"a file, not a folder")
    with pytest.raises(DatasetUnavailable, match="none can be put there.*LINKLAB_DATA"):
        load_dataset("texas")


@pytest.mark.parametrize(
    ("name", "n_nodes", "n_links", "n_rows", "n_pairs", "n_classes"),
    [
        ("hospital", 75, 1_139, 32_424, 1_139, 4),
        ("primary-school", 242, 8_317, 125_773, 8_317, 11),
        ("college", 1_899, 13_838, 59_835, 20_296, 0),
        ("movielens", 671 + 9_066, 100_004, 100_004, 100_004, 0),
        ("twitch", 7_126, 35_324, 35_324, 35_324, 2),
    ],
)
def test_the_logs_have_their_published_sizes(name, n_nodes, n_links, n_rows, n_pairs, n_classes):
    try:
        graph = load_dataset(name)
    except DatasetUnavailable as error:
        pytest.skip(str(error))
    assert (graph.n_nodes, graph.n_links, graph.n_classes) == (n_nodes, n_links, n_classes)
    assert (len(graph.rows or graph.links), len(graph.known_pairs)) == (n_rows, n_pairs)
    assert graph.has_times == (name != "twitch")
