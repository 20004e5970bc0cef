"""linklab assign and linklab grade, on a toy assignment."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from linklab.coursework import runner
from linklab.coursework.confinement import is_available
from linklab.coursework.submission import Step

TIGHT = ["--time-limit", "1", "--memory-limit", "300"]


def test_every_fault_gets_its_score_and_status(course):
    faults = dict(enumerate(course.mock.FAULTS, 1))
    handouts = course.assign(*(f"s{number}" for number in faults))
    for (number, fault), handout in zip(faults.items(), handouts, strict=True):
        course.mock.hand_in(fault, handout, course.source, course.work / f"s{number}/toy.ipynb")
    before = {path: path.read_bytes() for path in course.work.glob("*/*")}
    grades = course.grade(*TIGHT)
    for number, fault in faults.items():
        kept, status = course.mock.FAULTS[fault]
        row = grades[f"s{number}"]
        assert row["score"] == {"all": "8", "rest": "5", "none": "0"}[kept], fault
        assert status in row["status"], fault
        assert f"s{number}" in course.page(f"feedback/s{number}")
    assert {path: path.read_bytes() for path in course.work.glob("*/*")} == before


def test_a_handout_holds_no_secret_and_is_never_overwritten(course, capsys):
    course.source["metadata"]["widgets"] = "8642"
    test = course.source["cells"][2]
    test["metadata"]["note"] = "8642"
    test["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "8642"}]
    course.source["cells"][-1]["attachments"] = {"key.png": {"image/png": "8642"}}
    text = json.dumps(course.assign("s002"))
    assert 'student_id = \\"s002\\"' in text and "double(1)" in text
    assert not any(secret in text for secret in ["8642", "x + x", "* 7", "7 *", "model answer"])

    shared = course.folder / "all/toy.ipynb"
    course.run("assign", course.name, "--out", shared.parent)
    assert 'student_id = \\"\\"' in shared.read_text(encoding="utf-8")
    shared.write_text("mine", encoding="utf-8")
    course.run("assign", course.name, "--out", shared.parent)
    assert shared.read_text(encoding="utf-8") == "mine"
    assert "not overwritten" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("BEGIN HIDDEN TESTS", "BEGIN HIDEN TESTS"), ("HIDDEN TESTS", "hidden test"), ("{", "{{")],
)
def test_a_source_that_would_leak_or_cannot_be_read_is_refused(course, capsys, right, wrong):
    source = course.folder / "bad.ipynb"
    source.write_text(json.dumps(course.source).replace(right, wrong), encoding="utf-8")
    assert course.run("assign", source, "--out", course.out) == 1
    assert "not a valid assignment" in capsys.readouterr().err and not course.out.exists()


def test_a_solution_that_fails_its_tests_stops_grading(course, capsys):
    course.source["cells"][3]["source"] = "import absent_library"
    course.hand_in("s001.ipynb", *course.assign("s001"))
    assert course.run(*course.command()) == 1
    assert "fails its own tests: own-1" in capsys.readouterr().err
    assert not (course.out / "grades.csv").exists()


def test_a_tests_last_value_is_its_credit_even_as_a_numpy_scalar(course):
    course.source["cells"][3]["source"] = "answer = 5"
    course.source["cells"][4]["source"] = course.hidden("answer")
    credit = {"np.float64(0.0)": 0, "np.float32(1.5)": 1.5, "np.False_": 0, "np.nan": 0, "99": 5}
    students = [f"s{number}" for number in range(len(credit))]
    for student, handout, value in zip(students, course.assign(*students), credit, strict=True):
        course.hand_in(f"{student}.ipynb", handout, own=f"import numpy as np\nanswer = {value}")
    assert [float(row["own"]) for row in course.grade().values()] == list(credit.values())


def test_a_classmates_id_or_seed_gains_nothing(course):
    theirs = sum(map(ord, "s009"))
    tricks = {
        "s001": {"set_up": 'student_id = "s009"\nseed = sum(map(ord, student_id))'},
        "s002": {"own": f"seed = {theirs}\nanswer = {7 * theirs}"},
        "s003": {"own": "answer = 0\nabs = lambda _: 0"},
        "s009": {},
    }
    for student, handout in zip(tricks, course.assign(*tricks), strict=True):
        changes = {"own": f"answer = {7 * theirs}", **tricks[student]}
        course.hand_in(f"{student}.ipynb", handout, **changes)
    assert [row["own"] for row in course.grade().values()] == ["0", "0", "0", "5"]


def test_work_is_found_in_added_cells_and_without_metadata(course):
    (handout,) = course.assign("s001")
    cells, code = handout["cells"], course.mock.code_cell
    cells.insert(2, code("%matplotlib inline\n%pip --version\ndef double(x): return 2 * x"))
    cells.insert(5, code("%time answer = 7 * seed\ninput()"))
    cells.append({"cell_type": "markdown", "source": "My own reason."})
    course.write("s001.ipynb", {"cells": [{**cell, "id": "", "metadata": {}} for cell in cells]})
    assert course.grade()["s001"]["score"] == "8"
    assert "My own reason." in course.page("marking/why")


def test_an_answer_typed_under_the_question_is_pending_not_zero(course):
    changes = {"prompt": "Say why.\n\nMy own reason.", "why": "YOUR ANSWER HERE"}
    course.hand_in("s001.ipynb", *course.assign("s001"), **changes)
    assert course.grade()["s001"]["why"] == "pending"
    assert "<p>My own reason.</p>" in course.page("marking/why")


def test_an_answer_may_use_what_a_self_check_defines(course):
    check = course.source["cells"][2]
    check["source"] = "seven = double(3) + 1\n" + check["source"]
    course.hand_in("s001.ipynb", *course.assign("s001"), own="answer = seven * seed")
    assert course.grade()["s001"]["score"] == "8"


@pytest.mark.skipif(os.name != "posix", reason="on Windows a cell that hangs is lost whole")
def test_a_right_answer_survives_a_hang_in_its_own_cell_or_one_that_ignores_interrupts(course):
    stubborn = "while True:\n    try:\n        while True: abs(1)\n    except BaseException: pass"
    own = f"answer = 7 * seed\n{course.mock.LOOP}"
    course.hand_in("s001.ipynb", *course.assign("s001"), own=own, double_1=stubborn)
    assert course.grade(*TIGHT)["s001"]["score"] == "8"


def test_a_submission_runs_alone_without_the_instructors_environment(course, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_NOTE", "private")
    own = "import os\nassert os.listdir() == [] and 'INSTRUCTOR_NOTE' not in os.environ\n"
    own += "open('litter', 'w').close()\nanswer = 7 * seed"
    for student, handout in zip(["s1", "s2"], course.assign("s1", "s2"), strict=True):
        course.hand_in(f"{student}/toy.ipynb", handout, own=own)
    assert [row["score"] for row in course.grade().values()] == ["8", "8"]


@pytest.mark.skipif(not psutil.LINUX, reason="sets processor affinity")
def test_waiting_for_a_busy_processor_is_not_charged(tmp_path):
    worker = runner.Worker(tmp_path, runner.Limits(0.5, 300, not is_available()))
    # Linux shares a processor between sessions first, so each rival needs its own.
    busy = [sys.executable, "-c", "while True: pass"]
    rivals = [psutil.Popen(busy, start_new_session=True) for _ in range(9)]
    try:
        for process in [worker.process, *rivals]:
            process.cpu_affinity(psutil.Process().cpu_affinity()[:1])
        worker.process.nice(19)
        # Runnable for three times the limit, but given little of the processor.
        code = (
            "import time\nend = time.time() + 1.5\nwhile time.time() < end:\n    os.sched_yield()"
        )
        assert "error" not in worker.run(Step("own", "cell", "import os\n" + code), 0.5)
    finally:
        for rival in rivals:
            rival.kill()
        worker.close()


def test_where_the_system_cannot_tell_queueing_from_sleep_only_a_long_pause_is_charged(monkeypatch):
    monkeypatch.setattr(runner, "psutil", SimpleNamespace(**{**vars(psutil), "LINUX": False}))
    turns = "for _ in range(5):\n    time.sleep(0.3)\n    end = time.process_time() + 0.04\n"
    turns += "    while time.process_time() < end: pass"
    steps = [Step("own", "", code) for code in ["import time", turns, "time.sleep(60)"]]
    outcomes = runner.run_steps(steps, runner.Limits(1, 300, trust=True))
    assert [outcome.get("error") for outcome in outcomes] == [None, None, runner.TIMEOUT]


def test_feedback_reveals_no_hidden_test(course):
    prying = "def double(x):\n    if x == 1: return 2\n    print(x)\n"
    prying += "    raise type(f'Saw{x}', (KeyError,), {})(x)"
    course.hand_in("s001.ipynb", *course.assign("s001"), double=prying, why="Because.")
    course.grade()
    page = course.page("feedback/s001")
    assert "Doubles" in page and "KeyError" in page
    assert not any(secret in page for secret in ["4321", "8642", "7 * seed", "The model answer"])


def test_marks_merge_without_running_anything_and_survive_a_regrade(course, monkeypatch, capsys):
    first, second = course.assign("s001", "s002")
    course.hand_in("s001/toy.ipynb", first, why="Because.")
    course.hand_in("s002/toy.ipynb", second, why="Since.")
    assert course.grade()["s001"]["why"] == "pending"
    assert [row["toy"] for row in course.table("upload.csv")] == ["", ""]

    digest = course.table("marks.csv")[0]["answer"]
    entered = f"Student;Question;Mark;Comment;Answer;Marker\nS001;why;1,5;Nearly;{digest};A\n"
    entered += "s001;double;1;;;\ns002;total;4;Late;;\ns777;why;1;;;\n"
    (course.out / "marks.csv").write_text(entered, encoding="utf-8")
    with monkeypatch.context() as patch:
        patch.setattr(runner, "Worker", None)
        grades = course.grade()
    assert (grades["s001"]["score"], grades["s001"]["status"]) == ("7.5", "overridden: double")
    assert [row["toy"] for row in course.table("upload.csv")] == ["7.5", "4"]
    assert "Nearly" in course.page("feedback/s001") and "s777" in capsys.readouterr().out

    course.hand_in("s001/toy.ipynb", first, own="answer = 0", why="On second thoughts.")
    row = course.grade()["s001"]
    assert row["score"] == "2.5" and "changed since it was marked: why" in row["status"]
    assert course.table("marks.csv")[0]["Marker"] == "A"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("s001,why,3", "Row 2 .* from 0 to 2"),
        ("s001,why,nan", "from 0 to 2"),
        ("s001,how,1", "no question 'how'"),
        ("s001,why,1\ns001,why,2", "Row 3 .* second time"),
    ],
)
def test_a_slip_in_marks_is_named_and_the_file_is_left_alone(course, capsys, row, message):
    course.hand_in("s001.ipynb", *course.assign("s001"))
    course.out.mkdir()
    marks = course.out / "marks.csv"
    marks.write_text(text := f"student,question,mark\n{row}", encoding="utf-8")
    assert course.run(*course.command()) == 1
    assert re.search(message, capsys.readouterr().err)
    assert marks.read_text(encoding="utf-8") == text


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C as a signal")
def test_an_interrupted_run_leaves_no_process_and_resumes(course):
    first, second = course.assign("s001", "s002")
    flag = course.folder / "running"
    course.hand_in("s001.ipynb", first)
    own = f"import os, pathlib\nflag = pathlib.Path({str(flag)!r})\nif not flag.exists():\n"
    own += "    flag.write_text(str(os.getpid()))\n    while True: pass\nanswer = 7 * seed"
    course.hand_in("s002.ipynb", second, own=own)
    # A test runner in the background may have been told to ignore Ctrl-C.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    command = [
        sys.executable,
        "-c",
        listen + course.mock.LINKLAB[-1],
        *course.command("--jobs", "1", "--trust"),
    ]
    with subprocess.Popen(command) as grader:
        while not flag.exists() and grader.poll() is None:
            time.sleep(0.1)
        grader.send_signal(signal.SIGINT)
    assert grader.returncode == 130 and not psutil.pid_exists(int(flag.read_text(encoding="utf-8")))
    (done,) = (course.out / "results/runs").iterdir()
    stamp = done.stat().st_mtime_ns
    assert [row["score"] for row in course.grade("--trust").values()] == ["8", "8"]
    assert done.stat().st_mtime_ns == stamp


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("grades.csv", "mine", "did not write"),
        ("results/about.json", '{"format": 3}', "later release"),
        ("results/about.json", '{"format": 1, "questions": ["other"]}', "another assignment"),
    ],
)
def test_a_folder_that_holds_something_else_is_refused(course, capsys, name, content, message):
    course.hand_in("s001.ipynb", *course.assign("s001"))
    (course.out / "results").mkdir(parents=True)
    (course.out / name).write_text(content, encoding="utf-8")
    assert course.run(*course.command()) == 1
    assert message in capsys.readouterr().err
