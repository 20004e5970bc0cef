import pytest

from .driver import jupyterlab


@pytest.fixture(scope="module")
def lab():
    with jupyterlab() as running:
        yield running
