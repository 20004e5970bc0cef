import pytest

from helpers import DatasetUnavailable, load_dataset


@pytest.fixture
def needs():
    """Load a data set, or skip the test if it cannot be downloaded."""

    def load(name):
        try:
            return load_dataset(name)
        except DatasetUnavailable as error:
            pytest.skip(str(error))

    return load
