"""The pins and the bounds can be met without a compiler. This asks the package index."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from scripts.pins import CONSTRAINTS, PLATFORMS, PYTHONS, resolve

LINUX = next(iter(PLATFORMS))


@pytest.fixture(scope="module")
def resolutions():
    """Started together, because each mostly waits for the index."""
    options = ["--all-extras", "--constraint", CONSTRAINTS]
    with ThreadPoolExecutor(len(PLATFORMS)) as pool:
        yield {at: pool.submit(resolve, *at, *options) for at in product(PYTHONS, PLATFORMS)}


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("python", PYTHONS)
def test_everything_is_pinned_to_a_version_with_a_wheel(resolutions, python, platform):
    lines = CONSTRAINTS.read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    found = resolutions[python, platform].result()
    assert "numpy" in found
    assert set(found.items()) <= {(pin.name, str(pin.specifier)[2:]) for pin in pins}


def test_the_bounds_admit_what_colab_has():
    found = resolve("3.13", LINUX, "--constraint", Path(__file__).with_name("colab.txt"))
    assert found["ipywidgets"] == "7.7.1"
