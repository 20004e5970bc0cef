"""Batches, resubmissions, edits and interruptions lose no mark."""

import os
import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

pytestmark = pytest.mark.usefixtures("quick")
BLANK = "YOUR ANSWER HERE"


def uploaded(course):
    return [row["toy"] for row in course.table("upload.csv")]


def dated(path, day):
    os.utime(path, (1.7e9 + day * 86400,) * 2)


def test_any_sequence_of_events_ends_with_the_right_totals(course, monkeypatch, capsys):
    ids = ["s001", "s002"]
    students = st.sampled_from(ids)
    versions = st.tuples(st.booleans(), st.sampled_from([BLANK, "Because.", "Since."]))
    replace = Path.replace

    class Term(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.course = type(course)(Path(mkdtemp(dir=course.folder)))
            self.handouts = dict(zip(ids, self.course.assign(*ids), strict=True))
            self.batches = []
            self.latest = {}  # each student's (code is right, written answer)
            self.marks = {}  # each student's (mark, the answer that it was given for)
            self.totals = dict.fromkeys(ids, 0)
            self.typed = set()

        def run(self, writes_before_ctrl_c):
            countdown = iter(range(writes_before_ctrl_c, -1, -1))

            def interruptible(path, target):
                if not next(countdown, 0):
                    raise KeyboardInterrupt
                return replace(path, target)

            capsys.readouterr()
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", interruptible)
                status = self.course.run(*self.course.command())
            if status:
                assert status == 130
                self.course.grade()
            self.check(capsys.readouterr().out)

        def check(self, printed):
            expected = []
            for id, row in zip(ids, self.course.table("grades.csv"), strict=True):
                is_right, answer = self.latest.get(id, (None, BLANK))
                mark, marked = self.marks.get(id, (0, BLANK))
                total = {None: 0, False: 3, True: 8}[is_right] + mark
                assert row["score"] == str(total)
                assert (f"{id}: from {self.totals[id]} to {total}" in printed) == (
                    total < self.totals[id]
                )
                self.totals[id] = total
                expected.append(str(total) if marked == answer else "")
            assert uploaded(self.course) == expected
            kept = "".join(p.read_text("utf-8") for p in self.course.out.glob("history/marks*"))
            assert all(comment in kept for comment in self.typed)

        @rule(work=st.dictionaries(students, versions, min_size=1), stop=st.integers(0, 25))
        def a_batch_arrives(self, work, stop):
            self.batches.append(name := f"batch-{len(self.batches)}")
            self.course.batch(name)
            for id, (is_right, answer) in work.items():
                changes = {"why": answer} | ({} if is_right else {"own": "answer = 0"})
                self.handouts[id]["cells"][0]["outputs"] = [{"text": f"saved for {name}"}]
                dated(
                    self.course.hand_in(f"{id}.ipynb", self.handouts[id], **changes),
                    len(self.batches),
                )
            self.latest |= work
            self.run(stop)

        @precondition(lambda self: self.batches)
        @rule(which=st.integers(0, 9), stop=st.integers(0, 25))
        def an_old_batch_is_graded_again(self, which, stop):
            self.course.batch(self.batches[which % len(self.batches)])
            self.run(stop)

        @precondition(lambda self: self.batches)
        @rule(id=students, mark=st.integers(0, 2))
        def an_answer_is_marked(self, id, mark):
            rows = (self.course.out / "marks.csv").read_text("utf-8-sig").splitlines()
            rows.sort(key=lambda row: not row.startswith("student"))
            (self.course.out / "marks.csv").write_text("\n".join(rows), "utf-8")
            if id in self.latest:
                self.typed.add(comment := f"remark {len(self.typed)}.")
                same = {"answer": ""} if self.marks.get(id, [None])[0] == mark else {}
                self.course.mark(id, "why", mark=mark, comment=comment, **same)
                self.marks[id] = mark, self.latest[id][1]
                self.run(99)

        @precondition(lambda self: self.batches)
        @rule(descending=st.booleans())
        def the_marks_are_sorted_with_their_header(self, descending):
            rows = (self.course.out / "marks.csv").read_text("utf-8-sig").splitlines()
            (self.course.out / "marks.csv").write_text(
                "\n".join(sorted(rows, reverse=descending)), "utf-8"
            )
            self.run(99)

        def teardown(self):
            shutil.rmtree(self.course.folder)

    run_state_machine_as_test(Term, settings=settings(max_examples=12, stateful_step_count=9))


@pytest.fixture
def handouts(course):
    """Two students, graded and marked."""
    handouts = course.assign("s001", "s002")
    for id, handout in zip(["s001", "s002"], handouts, strict=True):
        dated(course.hand_in(f"{id}/toy.ipynb", handout, why="Because."), 1)
    course.grade()
    course.mark("s001", "why", mark=2, comment='# "Good", = yes\nand more')
    course.mark("s002", "why", mark=1)
    course.grade()
    assert uploaded(course) == ["10", "9"]
    return handouts


@pytest.mark.parametrize("question", ["why", "own", "total"])
def test_a_mark_typed_before_a_resubmission_is_for_the_old_work(course, handouts, question):
    course.mark("s001", question, mark=1)
    changes = {"why": "Since."} if question == "why" else {"why": "Because.", "own": "answer = 0"}
    course.hand_in("s001/toy.ipynb", handouts[0], **changes)
    assert f"changed since it was marked: {question}" in course.grade()["s001"]["status"]
    assert uploaded(course) == ["", "9"]
    course.mark("s001", question, answer="")
    course.grade()
    assert uploaded(course) == [{"why": "9", "own": "6", "total": "1"}[question], "9"]


def test_marks_above_the_header_count_and_survive_a_rewrite(course, handouts):
    course.mark("s001", "why", comment="Good.")
    path = course.out / "marks.csv"
    path.write_text("\n".join(sorted(path.read_text("utf-8").splitlines())), "utf-8")
    assert path.read_text("utf-8").startswith("s001")
    course.assign("s001", "s002", "s003")  # who needs a new row
    course.grade()
    assert uploaded(course) == ["10", "9", "0"]
    assert [row["comment"] for row in course.table("marks.csv")] == ["Good.", "", ""]


def test_a_late_roster_or_a_bad_resubmission_takes_nothing_away(course, handouts):
    course.batch("late")
    course.write("s002/toy.ipynb", "not a notebook")
    course.roster.write_text("id\ns002", encoding="utf-8")
    grades = course.grade()
    assert [grades[id]["score"] for id in ["s001", "s002"]] == ["10", "9"]
    assert "unreadable" in grades["s002"]["status"] and uploaded(course) == [""]
    assert course.table("marks.csv")[0]["comment"] == '# "Good", = yes\nand more'


def test_a_version_whose_date_is_in_doubt_is_held_and_replaces_nothing(course, handouts):
    course.batch("found")
    dated(course.hand_in("s001/toy.ipynb", handouts[0], own="answer = 0"), 0)
    assert course.grade()["s001"]["score"] == "10" and uploaded(course) == ["", "9"]
    course.mark("s001", "held for review", mark="OK")
    course.grade()
    assert uploaded(course) == ["10", "9"]


def test_an_unmatched_file_holds_whoever_may_own_it_until_it_is_placed(course, capsys):
    first, second, _ = course.assign("s001", "s002", "s003")
    course.hand_in("s001.ipynb", first, why=BLANK)
    stray = course.hand_in("final.ipynb", second, why=BLANK)
    course.grade()
    assert (
        "final.ipynb: its name has no id from the roster; the id in it is s002"
        in capsys.readouterr().out
    )
    course.batch("late")
    course.grade()
    assert uploaded(course) == ["8", "", ""] and "final.ipynb" in course.page("marking/why")
    shutil.copy(stray, course.work / "s002.ipynb")
    course.grade()
    assert uploaded(course) == ["8", "8", "0"] and course.table("unmatched.csv") == []


def test_a_file_with_a_classmates_id_holds_both(course):
    _, second = course.assign("s001", "s002")
    course.hand_in("s001.ipynb", second, why=BLANK)
    assert "the file of s001 has their id" in course.grade()["s002"]["status"]
    assert uploaded(course) == ["", ""]
    course.mark("s001", "total", mark=4)
    course.grade()
    assert uploaded(course) == ["4", ""]


def test_what_was_typed_in_grades_is_kept_and_a_deleted_mark_is_reported(course, handouts, capsys):
    with (course.out / "grades.csv").open("a", encoding="utf-8") as file:
        file.write("my own remark")
    (course.out / "marks.csv").unlink()
    course.grade()
    (kept,) = course.out.glob("history/grades*")
    printed = capsys.readouterr().out
    assert "my own remark" in kept.read_text("utf-8") and kept.name in printed
    assert "s001: from 10 to 8" in printed


def test_a_sheet_that_excel_holds_is_named(course, handouts, monkeypatch, capsys):
    replace = Path.replace

    def locked(path, target):
        if target.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked)
    assert course.run(*course.command()) == 1
    assert "grades.csv is open in another program, such as Excel" in capsys.readouterr().err
    assert not list(course.out.glob(".*"))


def test_a_failed_write_leaves_no_handout_and_a_cut_off_one_is_replaced(course, monkeypatch):
    (whole,) = course.assign("s001")
    path = course.folder / "to/s001/toy.ipynb"
    path.write_bytes(path.read_bytes()[:300])
    course.assign("s001")
    path.with_suffix(".cut-off").unlink()
    assert course.assign("s001") == [whole]

    def fill_disk(path, content):
        path.write_text("{", encoding="utf-8")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    assert course.run("assign", course.name, "--out", course.out) == 1
    assert not list(course.out.iterdir())
