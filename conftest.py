"""Adds to nbval's test of each lesson. It lives here so that students' copies go without it."""

import os

import pytest
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

collect_ignore = ["tests/benchmarks", "tests/browser", "tests/install"]  # these run only when named


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        os.environ["LINKLAB_QUIET"] = "1"
        report.result.append(quoted_figures(collector))
        if "DatasetUnavailable" in text_of(collector, "code") and not downloads_present():
            for cell in report.result:
                cell.add_marker(pytest.mark.needs_downloads)
    return report


def pytest_configure(config):
    config.addinivalue_line("markers", "needs_downloads: a lesson whose data sets are absent")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_downloads"):
        reason = (
            f"{item.path.name} needs data sets that are not in the cache. "
            'Fetch them with: python -c "import helpers; helpers.fill_cache()"'
        )
        if os.environ.get("CI", "").lower() == "true":
            pytest.fail(f"{reason} (CI allows no skip.)", pytrace=False)
        pytest.skip(reason)


def text_of(lesson, cell_type):
    return "\n\n".join(cell.source for cell in lesson.nb.cells if cell.cell_type == cell_type)


def quoted_figures(lesson):
    """One more cell, which compares the prose with what the lesson's kernel has computed."""
    ties = [line for line in text_of(lesson, "markdown").split("\n\n") if "<!--" in line]
    code = f"from linklab.publishing import quotes\nquotes.verify({' '.join(ties)!r}, globals())"
    options = {"check": False, "skip": False, "check_exception": False}
    return IPyNbCell.from_parent(
        lesson, name="Quoted figures", cell_num=-1, cell=new_code_cell(code), options=options
    )


def downloads_present():
    from helpers.data.downloads import cache_folder, sources

    return all((cache_folder() / file).exists() for file in sources())
