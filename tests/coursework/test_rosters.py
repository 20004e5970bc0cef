"""Class lists, and whose each file is."""

from pathlib import PurePosixPath

import pytest
from openpyxl import Workbook

from linklab.coursework.roster import read_roster
from linklab.coursework.uploads import Upload, match_uploads

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)
,,,,,Manual Posting
    Points Possible,,,,,10
"One, Pupil",501,0071,s001,A,9
"Two, Pupil",502,0072,s002,A,8
"Student, Test",599,,f3a9,A,
"""
MOODLE = """Identifier,Full name,ID number,Email address,Grade,Maximum Grade
Participant 31,Same Name,s001,s001@example.org,,50.00
Participant 32,Same Name,s002,s002@example.org,,50.00
"""


@pytest.fixture
def read(tmp_path):
    def read(text, id_column=None):
        (tmp_path / "class.csv").write_text(text, encoding="utf-8", newline="")
        return read_roster(tmp_path / "class.csv", id_column)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,name\ns001,A\ns002,B",
        "\ufeffName;Student_ID\r\nA; s001\r\n;\r\nB;s002\r\n",
        "Networks, autumn\n\nSTUDENT NUMBER\tSection ID\ns001\t1\ns002\t1",
        "Student ID\ns001\ns002\n",
        "student,email\ns001,a@example.org\ns002,b@example.org",
        "s001\ns002\n",
        MOODLE,
    ],
)
def test_rosters_as_people_save_them(read, text):
    assert [student.id for student in read(text)] == ["s001", "s002"]


def test_a_workbook_with_a_title_and_numeric_ids(tmp_path):
    book = Workbook()
    for row in [["Class list"], [], ["First name", "Last name", "ID"], ["Pupil", "One", 20270001]]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    (student,) = read_roster(tmp_path / "class.xlsx")
    assert (student.id, student.name) == ("20270001", "Pupil One")


def test_canvas_is_ambiguous_until_a_column_is_named(read):
    with pytest.raises(ValueError, match="'SIS User ID'.*--id-column"):
        read(CANVAS)
    students = read(CANVAS, "sis user id")
    assert [(s.id, s.name) for s in students] == [("0071", "One, Pupil"), ("0072", "Two, Pupil")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\ns001\nS001", "row 3: 'S001' is repeated from row 2"),
        ("id\n../up", "not safe"),
        ("id\na\\b", "not safe"),
        ("id\nNUL", "not safe"),
        ("id\n=1+1", "not safe"),
        ("id\n2.027E+11", "saved as a number"),
        ("id,name\ns001,A\n,B", "row 3 has no id"),
        ("id,name\ns001,One, Pupil\ns002,B", "Row 2 .* more cells"),
        ("who,what\na,b", "--id-column.*who, what"),
        ("id,name\n", "no students"),
        ("", "no students"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def match(roster, *names):
    """Each student's file names, latest first, and the unmatched ones. Later names are newer."""
    uploads = [Upload(PurePosixPath(name), time, open) for time, name in enumerate(names)]
    matched, unmatched = match_uploads(uploads, roster)
    found = {id: [names.index(str(each.path)) for each in files] for id, files in matched.items()}
    return found, sorted(names.index(str(each.path)) for each in unmatched)


def test_canvas_names_match_on_its_own_id_and_the_highest_file_number_is_latest(read):
    names = ["onepupil_LATE_501_1000_a-1.ipynb", "onepupil_501_999_s002.ipynb"]
    names += ["two_pupil_502_7_b_501_1_c.ipynb", "onepupil_777_5_s001.ipynb"]
    assert match(read(CANVAS, "SIS Login ID"), *names) == ({"s001": [0, 1], "s002": [2]}, [3])


def test_moodle_names_match_on_the_participant(read):
    names = ["Same Name_32_assignsubmission_file_/s001.ipynb"]
    names += ["Same Name_31_assignsubmission_file_a.ipynb", "Same Name_9_assignsubmission_file/a"]
    assert match(read(MOODLE), *names) == ({"s002": [0], "s001": [1]}, [2])


def test_without_a_worksheet_only_a_unique_full_name_matches(read):
    roster = read("id,name\n1,Pupil One\n2,Same Name\n3,Same Name\n4,Pupil Four")
    people = ["One Pupil_4", "Same Name_50", "Pupil Four_60", "Pupil Four_61", "Stranger_1"]
    names = [f"{person}_assignsubmission_file/a.ipynb" for person in people]
    assert match(roster, *names) == ({"1": [0]}, [1, 2, 3, 4])


def test_folders_and_plain_names_match_whole_ids_only(read):
    names = ["all/S001/s002/s002.ipynb", "s002.ipynb", "s002_links.ipynb", "s0021.ipynb", "a.ipynb"]
    assert match(read("s001\ns002"), *names) == ({"s001": [0], "s002": [2, 1]}, [3, 4])
