"""Adds to nbval's test of each lesson. It lives here so that students' copies go without it."""

import os
import re
from itertools import count

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError

from linklab.publishing import quotes

collect_ignore = ["tests/benchmarks", "tests/browser", "tests/install"]  # these run only when named
TRIALS = "__import__('importlib').import_module('linklab.publishing.trials')"  # binds no name


def pytest_addoption(parser):
    parser.addoption("--exact", action="store_true", help="allow lessons no slip in a last digit")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        os.environ["LINKLAB_QUIET"] = "1"
        collector.unsound = set()  # the variables that would be different with every download
        report.result[:] = steps(collector)
    return report


def steps(lesson):
    """The lesson's cells, with each solution and invitation tried at the place where it stands."""

    def step(name, cell, reads=""):
        cell = new_code_cell(cell) if isinstance(cell, str) else cell
        options = {"check": True, "skip": False, "check_exception": False}
        item = Step.from_parent(lesson, name=name, cell_num=number, cell=cell, options=options)
        item.reads = reads
        return item

    def trial(name, code):
        return step(name, f"{TRIALS}.attempt({code!r})", reads=code)

    number, solved = 0, []
    invitations = count(1)  # of two steps with one name, parallel workers would run only one
    yield step("Start", f"{TRIALS}.watch()")
    for cell in lesson.nb.cells:
        if cell.cell_type == "markdown":
            for code in quotes.invitations(cell.source):
                yield trial(f"Invitation {next(invitations)} before cell {number}", code)
        elif cell.cell_type == "code":
            yield step(f"Cell {number}", cell, reads=cell.source)
            checked = re.findall(r"^exercises\.(\w+)\.check\(", cell.source, re.M)
            for name in checked:
                yield step(f"Solution to {name}", f"{TRIALS}.paste(exercises.{name})")
            solved += checked
            own = re.sub(r"exercises\.(\w+)\.answer(?=.*# or your)", r"\1", cell.source)
            if not checked and (own != cell.source or names(own)[0] & set(solved)):
                yield trial(f"Cell {number} with your own", own)
            number += 1
    texts = [cell.source for cell in lesson.nb.cells if cell.cell_type == "markdown"]
    ties = [line for text in texts for line in text.split("\n\n") if "<!--" in line]
    figures = step("Quoted figures", "")
    figures.prose = " ".join(ties)
    yield figures


def names(source):
    return quotes.names(TransformerManager().transform_cell(source))


class Step(IPyNbCell):
    """A cell that must always run, and whose results are compared unless it lacks a download."""

    prose = None

    def runtest(self):
        lesson = self.parent
        if self.prose is not None:
            arguments = f"{self.prose!r}, globals(), {lesson.unsound}, {self.config.option.exact}"
            self.cell.source = f"from linklab.publishing import quotes\nquotes.verify({arguments})"
        taken, given = names(self.reads)
        difference = None
        try:
            super().runtest()
        except NbCellError as error:
            if str(error) != "Cell outputs differ":
                raise
            difference = error
        said = "".join(out.text for out in self.test_outputs if out.get("name") == "stderr")
        lacks_data = quotes.NO_DOWNLOAD in said or taken & lesson.unsound
        if self.name == f"Cell {self.cell_num}":
            lesson.unsound = lesson.unsound | given if lacks_data else lesson.unsound - given
        if "Faulty picture" in said:
            self.raise_cell_error("A picture is at fault", said)
        if lacks_data:
            self.excuse()
        if difference:
            raise difference

    def excuse(self):
        reason = (
            f"Part of {self.path.name} needs data sets that are not in the cache. "
            'Fetch them with: python -c "import helpers; helpers.fill_cache()"'
        )
        if os.environ.get("CI", "").lower() == "true":
            self.raise_cell_error(f"{reason} (CI allows no skip.)")
        pytest.skip(reason)

    def sanitize(self, text):
        text = super().sanitize(text)
        return Rounded(text) if isinstance(text, str) and not self.config.option.exact else text

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}::{self.name}"


class Rounded(str):
    """An output, which nbval compares with `!=`."""

    def __ne__(self, other):
        return not quotes.agree(self, other)
