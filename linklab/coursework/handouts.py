"""linklab assign: write the handouts."""

import json
from copy import deepcopy
from pathlib import Path

from linklab.copies.colab import install_cell
from linklab.coursework.assignment import load_assignment, with_id
from linklab.coursework.roster import read_roster
from linklab.coursework.tables import write_file


def assign(
    name: str,
    out: Path,
    roster: Path | None = None,
    id_column: str | None = None,
    install_from: str | None = None,
) -> str:
    """Write one handout, or one for each student on the roster, and say what was done."""
    assignment = load_assignment(name)
    listed = read_roster(roster, id_column) if roster else None
    students = [student.id for student in listed.students] if listed else [""]
    first = [install_cell(install_from)] if install_from else []
    kept = []
    for student in students:
        handout = deepcopy(assignment.handout)
        for cell in handout.cells:
            if cell.cell_type == "code":
                cell.source = with_id(cell.source, student)
        handout.cells[:0] = first
        path = out / student / f"{assignment.name}.ipynb"
        text = json.dumps(handout, indent=1, ensure_ascii=False) + "\n"
        if path.exists() and _is_cut_off(path.read_bytes(), text.encode()):
            write_file(path.with_suffix(".cut-off"), path.read_bytes())
        elif path.exists():
            kept.append(str(path))
            continue
        write_file(path, text)
    report = f"Handouts written to {out}: {len(students) - len(kept)}."
    if listed:
        report += f" The ids are those in the column {listed.id_column!r}."
    if kept:
        report += f" Already there, and not overwritten: {len(kept)}, such as {kept[0]}."
    return report


def _is_cut_off(found: bytes, whole: bytes) -> bool:
    """Whether a file begins as a handout does, and stops before the end."""
    try:
        json.loads(found)
    except ValueError:
        return whole.startswith(found[:1])
    return False
