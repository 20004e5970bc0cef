"""Each student's feedback, a marking page for each written question, and the page for review."""

import re
from base64 import b64encode
from pathlib import Path

import jinja2

from linklab.coursework.assignment import MARKER, Assignment
from linklab.coursework.grades import Grade
from linklab.coursework.marks import Marks
from linklab.coursework.results import earned
from linklab.coursework.tables import write_file
from linklab.coursework.typeset import typeset


def write_pages(grades: list[Grade], assignment: Assignment, marks: Marks, out: Path) -> None:
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    templates.filters.update(typeset=typeset, g="{:g}".format)
    templates.globals.update(assignment=assignment, marks=marks, earned=earned, out=out)

    def write(path: Path, template: str, **values: object) -> None:
        write_file(path, templates.get_template(template).render(**values))

    def linked(picture: str) -> str:
        return picture if picture.startswith("data:") else f"figures/{picture}"

    def embedded(picture: str) -> str:
        """Feedback is sent as one file, so it carries its pictures."""
        if picture.startswith("data:"):
            return picture
        content = b64encode((out / "marking" / "figures" / picture).read_bytes()).decode()
        return f"data:image/{Path(picture).suffix[1:]};base64,{content}"

    for grade in grades:
        path = out / "feedback" / f"{grade.student.id}.html"
        write(path, "feedback.html", grade=grade, address=embedded)
    for cell in assignment.written:
        above = [
            each for each in assignment.cells[: assignment.cells.index(cell)] if each.kind == "text"
        ]
        prompts = [each for each in above if cell.heading and each.heading == cell.heading]
        write(
            out / "marking" / f"{cell.name}.html",
            "marking.html",
            cell=cell,
            prompt="\n\n".join(each.public for each in prompts or above[-1:]),
            rubric=re.sub(MARKER.pattern + ".*", "\n", cell.source, flags=MARKER.flags),
            grades=grades,
            address=linked,
        )
    doubtful = [grade for grade in grades if grade.flags or grade.holds]
    write(out / "review.html", "review.html", grades=doubtful)
