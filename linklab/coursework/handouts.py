"""linklab assign: write the handouts."""

import json
from copy import deepcopy
from pathlib import Path

from linklab.coursework.assignment import load_assignment, with_id
from linklab.coursework.roster import read_roster


def assign(name: str, out: Path, roster: Path | None = None, id_column: str | None = None) -> str:
    """Write one handout, or one for each student on the roster, and say what was done."""
    assignment = load_assignment(name)
    students = [student.id for student in read_roster(roster, id_column)] if roster else [""]
    kept = []
    for student in students:
        handout = deepcopy(assignment.handout)
        for cell in handout.cells:
            if cell.cell_type == "code":
                cell.source = with_id(cell.source, student)
        path = out / student / f"{assignment.name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(json.dumps(handout, indent=1, ensure_ascii=False) + "\n")
        except FileExistsError:
            kept.append(str(path))
    report = f"Handouts written to {out}: {len(students) - len(kept)}."
    if kept:
        report += f" Already there, and not overwritten: {len(kept)}, such as {kept[0]}."
    return report
