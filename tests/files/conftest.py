"""Fixtures for the readers' tests."""

import gzip

import pytest


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file with this name, gzipped if the name says so."""

    def write(name, content):
        data = content if isinstance(content, bytes) else content.encode("utf-8")
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return write


@pytest.fixture
def named_links():
    """A graph's links as sorted pairs of names."""
    return lambda graph: sorted(tuple(sorted(graph.node_names[link])) for link in graph.links)
