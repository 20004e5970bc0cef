"""Grade a mock class with every kind of faulty submission, and check each grade.

    python tests/benchmarks/grading.py [SIZE] [ASSIGNMENT]

Every 30 students hold each fault once; the others hand in the solution, so nearly all are held as
copies. Time and memory are those of the `linklab grade` command, with its
default limits and two jobs.
"""

import csv
import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from linklab.coursework.confinement import is_available

LINKLAB = [sys.executable, "-c", "from linklab.command import main; exit(main())"]
LOOP = "while True:\n    pass"
HOG = "hoard = []\nwhile True:\n    hoard.append(b'x' * 50_000_000)"
CRASH = "import os\nos._exit(1)"

# Each fault: the marks that it keeps (all, all but the first function's, or none), and its status.
FAULTS = {
    "endless loop in an answer": ("rest", "timed out"),
    "endless loop after the answers": ("all", "timed out"),
    "sleep before the answers": ("all", "timed out"),
    "memory hog": ("rest", "out of memory"),
    "crash in an answer": ("rest", "crashed"),
    "crash between answers": ("all", "crashed"),
    "syntax error": ("rest", "error (SyntaxError)"),
    "printed warning": ("all", "printed a warning"),
    "duplicated answer": ("all", "duplicated cells"),
    "duplicated stub": ("all", "duplicated cells"),
    "deleted answer": ("rest", "deleted cells"),
    "deleted tests": ("all", "deleted cells"),
    "edited tests and points": ("rest", "edited tests"),
    "changed id": ("all", "not the roster's"),
    "renamed file": ("all", "renamed file"),
    "corrupt JSON": ("none", "corrupt JSON"),
    "blank": ("none", "not answered"),
    "missing": ("none", "missing"),
}


def grading(cell):
    return cell["metadata"].get("nbgrader", {})


def is_test(cell):
    return grading(cell).get("grade") and not grading(cell)["solution"]


def asks_for_function(cell):
    return grading(cell).get("solution", False) and "".join(cell["source"]).startswith("def ")


def code_cell(source):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}


def solved(handout, source):
    """The handout with the source's solutions typed in."""
    notebook = deepcopy(handout)
    solutions = {c["id"]: c["source"] for c in source["cells"] if grading(c).get("solution")}
    for cell in notebook["cells"]:
        text = "".join(solutions.get(cell["id"], cell["source"]))
        cell["source"] = re.sub(r"(?m)^ *(###|===) (BEGIN|END) .*\n?", "", text)
    return notebook


def marks_for_code(source):
    """The points of the first function's tests, and of all tests."""
    by_question, is_function = [], []
    for cell in source["cells"]:
        if grading(cell).get("solution"):
            by_question.append(0)
            is_function.append(asks_for_function(cell))
        elif is_test(cell):
            by_question[-1] += grading(cell)["points"]
    return by_question[is_function.index(True)], sum(by_question)


def hand_in(fault, handout, source, path):
    """Write a student's file."""
    notebook = deepcopy(handout) if fault == "blank" else solved(handout, source)
    cells = notebook["cells"]
    place = next(n for n, cell in enumerate(cells) if asks_for_function(cell))
    first, stub = cells[place], handout["cells"][place]
    function = re.match(r"def (\w+)", "".join(stub["source"]))[1]

    def answer_with(body):
        first["source"] = f"def {function}(*_):\n    " + body.replace("\n", "\n    ")

    match fault:
        case "endless loop in an answer":
            answer_with(LOOP)
        case "endless loop after the answers":
            cells.append(code_cell(LOOP))
        case "sleep before the answers":
            cells.insert(place, code_cell("import time\ntime.sleep(3600)"))
        case "memory hog":
            answer_with(HOG)
        case "crash in an answer":
            answer_with(CRASH)
        case "crash between answers":
            cells.insert(place + 1, code_cell(CRASH))
        case "syntax error":
            answer_with("return (")
        case "printed warning":
            first["source"] += (
                f"\nimport warnings\nquiet = {function}\n"
                f"def {function}(*args):\n    warnings.warn('careful')\n    return quiet(*args)"
            )
        case "duplicated answer":
            cells.insert(place, first)
        case "duplicated stub":
            cells.insert(place + 1, stub)
        case "deleted answer":
            cells.remove(first)
        case "deleted tests":
            notebook["cells"] = [cell for cell in cells if not is_test(cell)]
        case "edited tests and points":
            answer_with("return 0")
            for cell in filter(is_test, cells):
                cell["source"], grading(cell)["points"] = "1000", 1000
        case "changed id":
            for cell in cells:
                cell["source"] = re.sub("^student_id = .*", 'student_id = "x"', cell["source"])
        case "renamed file":
            path = path.with_name("final (2).ipynb")
    text = json.dumps(notebook)
    if fault != "missing":
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text[:-200] if fault == "corrupt JSON" else text, encoding="utf-8")


def measure(command):
    """Seconds, and the peak megabytes of the grader alone and with its workers."""
    start, alone, together = time.perf_counter(), 0, 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in [process, *process.children()]]
            alone, together = max(alone, sizes[0]), max(together, sum(sizes))
        time.sleep(0.2)
    assert process.returncode == 0
    return time.perf_counter() - start, alone / 1e6, together / 1e6


def main(size="30", name="generator"):
    from helpers.core.resources import bundled_folder

    source = json.loads((bundled_folder("notebooks") / f"assignments/{name}.ipynb").read_bytes())
    first, full = marks_for_code(source)
    kinds = [*FAULTS, *["none"] * (30 - len(FAULTS))]
    faults = {f"s{n + 1:03}": kinds[n % 30] for n in range(int(size))}
    with TemporaryDirectory() as scratch:
        roster, handouts, work, out = (Path(scratch, n) for n in ["ids.csv", "to", "from", "out"])
        roster.write_text("\n".join(["id", *faults]), encoding="utf-8")
        subprocess.run(
            [*LINKLAB, "assign", name, "--roster", roster, "--out", handouts], check=True
        )
        for student, fault in faults.items():
            handout = json.loads((handouts / student / f"{name}.ipynb").read_bytes())
            hand_in(fault, handout, source, work / student / f"{name}.ipynb")
        command = [*LINKLAB, "grade", name, work, "--roster", roster, "--out", out, "--jobs", "2"]
        command += [] if is_available() else ["--trust"]
        before = sum(os.times()[2:4])
        seconds, alone, together = measure(command)
        processor = sum(os.times()[2:4]) - before
        again = measure(command)[0]
        with (out / "grades.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
    assert [row["student"] for row in rows] == list(faults)
    for row in rows:
        kept, status = FAULTS.get(faults[row["student"]], ("all", "pending"))
        expected = {"all": full, "rest": full - first, "none": 0}[kept]
        assert float(row["score"]) == expected, (faults[row["student"]], row)
        assert status in row["status"], (faults[row["student"]], row)
    print(
        f"{size} students of {name}, every grade right: {seconds:.0f} s ({processor:.0f} s of "
        f"processor time), then {again:.0f} s to merge marks. "
        f"Peak memory {alone:.0f} MB, or {together:.0f} MB with the submissions."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
