"""Class lists."""

import pytest
from openpyxl import Workbook

from linklab.coursework.roster import read_roster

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
        return read_roster(tmp_path / "class.csv", id_column).students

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
        "Section,SIS Login ID,ID,Student\n,,,Points Possible\nA,s001,1,B\nA,s002,2,C",
        "id,name,team,year,credits,enrolled\ns001,A,1,2,10,1/9/26 9:00\ns002,B,1,2,10,1/9/26 9:00",
    ],
)
def test_rosters_as_people_save_them(read, text):
    assert [student.id for student in read(text)] == ["s001", "s002"]


def test_a_workbook_with_a_title_and_numeric_ids(tmp_path):
    book = Workbook()
    for row in [["Class list"], [], ["First name", "Last name", "ID"], ["Pupil", "One", 20270001]]:
        book.active.append(row)
    book.save(tmp_path / "class.xlsx")
    (student,) = read_roster(tmp_path / "class.xlsx").students
    assert (student.id, student.name) == ("20270001", "Pupil One")


def test_canvas_gives_the_login_unless_a_column_is_named(read):
    assert [student.id for student in read(CANVAS)] == ["s001", "s002"]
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
        ("student id,login\n1,a", "'student id', 'login'.*--id-column"),
        ("Grade,Identifier,Maximum Grade,ID number\n,Participant 1,9,a", "Download it again"),
        ("id,name\n", "no students"),
        ("", "no students"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)
