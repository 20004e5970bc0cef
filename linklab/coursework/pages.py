"""A feedback page for each student, and a marking page for each written question."""

import re
from pathlib import Path

import jinja2
import mistune
from markupsafe import Markup

from linklab.coursework.assignment import MARKER, Assignment
from linklab.coursework.grades import Grade
from linklab.coursework.marks import Marks
from linklab.coursework.results import earned
from linklab.coursework.tables import write_text


def write_pages(grades: list[Grade], assignment: Assignment, marks: Marks, out: Path) -> None:
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    markdown = mistune.create_markdown(escape=True, plugins=["table"])
    templates.filters.update(markdown=lambda text: Markup(markdown(text)), g="{:g}".format)
    templates.globals.update(assignment=assignment, marks=marks, earned=earned)
    for grade in grades:
        page = templates.get_template("feedback.html").render(grade=grade)
        write_text(out / "feedback" / f"{grade.student.id}.html", page)
    for cell in assignment.written:
        above = assignment.cells[: assignment.cells.index(cell)]
        prompt = next((each.public for each in reversed(above) if each.kind == "text"), "")
        rubric = re.sub(MARKER.pattern + ".*", "\n", cell.source, flags=MARKER.flags)
        page = templates.get_template("marking.html").render(
            cell=cell, prompt=prompt, rubric=rubric, grades=grades
        )
        write_text(out / "marking" / f"{cell.name}.html", page)
