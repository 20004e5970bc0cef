"""upload.csv, against what Canvas's and Moodle's importers look for."""

import shutil
from datetime import UTC, datetime

import pytest

pytestmark = pytest.mark.usefixtures("quick")
BLANK = "YOUR ANSWER HERE"
FRENCH = (
    "Identifiant,Nom complet,Numéro d'identification,Adresse de courriel,Statut,Note,Note maximale,"
    "La note peut être modifiée,Dernière modification (travail remis),"
    "Dernière modification (note),Feedback par commentaires\n"
    'Participant\xa031,Élève Un,s001,un@example.org,Remis,,"20,00",Oui,"lundi 4 janvier 2027, 09:00",-,Vieux\n'  # noqa: E501
    'Participant\xa032,Élève Deux,s002,deux@example.org,Remis,,"20,00",Oui,-,-,- Vieux\n'
)


def canvas(course, header, names):
    handouts = course.assign("s001", "s002", "s003")
    sis = "71," * ("SIS User" in header)
    gap = "," * header.count(",")
    lines = [f"{header},Quiz (7),Week 3: Toy (88),Current Score", f"{gap},,Manual Posting,"]
    lines.append(f"    Points Possible{gap},5.00,20.00,(read only)")
    for number, (name, old) in enumerate(zip(names, ["", "EX", "13", ""], strict=True), 1):
        login = "ab12" * 10 if number == 4 else f"s00{number}"
        lines.append(f"{name},50{number},{sis}{login},A,4,{old},80")
    course.roster.write_text("\n".join(lines), encoding="utf-8")
    course.hand_in("onepupil_501_9_toy.ipynb", handouts[0], own="answer = 0")
    course.hand_in("onepupil_LATE_501_10_toy-1.ipynb", handouts[0], why=BLANK)
    course.write("onepupil_501_11_lesson.ipynb", {"cells": []})
    course.hand_in("threepupil_503_12_toy.ipynb", handouts[2])
    course.work = shutil.make_archive(course.folder / "download", "zip", course.work)


NAMES = ["One,Pupil", "Two,Pupil", "Three,Pupil", "Étudiant,Essai"]
QUOTED = [f'"{name.replace(",", ", ")}"' for name in NAMES]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Student,ID,SIS Login ID,Section", QUOTED),
        ("Student,ID,SIS User ID,SIS Login ID,Section", QUOTED),
        ("LastName,FirstName,ID,SIS User ID,SIS Login ID,Section", NAMES),
    ],
)
def test_canvas_gets_one_column_on_its_scale_with_ex_and_without_the_pending(course, header, names):
    canvas(course, header, names)
    grades = course.grade()
    assert list(grades) == ["s001", "s002", "s003"] and "late" in grades["s001"]["status"]
    rows = course.table("upload.csv")
    identity = header.replace("LastName,FirstName", "Student").split(",")
    assert list(rows[0]) == [*identity, "Week 3: Toy (88)"]
    assert [(row["Student"], row["ID"], row["Week 3: Toy (88)"]) for row in rows] == [
        ("Points Possible", "", "20"),
        ("One, Pupil", "501", "16"),
        ("Two, Pupil", "502", "EX"),
    ]


def test_a_canvas_column_in_doubt_is_asked_for_once(course, capsys):
    canvas(course, "Student,ID,SIS Login ID,Section", QUOTED)
    text = course.roster.read_text(encoding="utf-8")
    course.roster.write_text(text.replace("Quiz", "Toy quiz"), encoding="utf-8")
    assert course.run(*course.command()) == 1 and "--column" in capsys.readouterr().err
    for options in [("--column", "toy quiz"), ()]:
        grades = course.grade(*options)
        assert [row["Toy quiz (7)"] for row in course.table("upload.csv")] == ["5", "4"]
    assert "grade that 0 would replace" in grades["s002"]["status"]


def test_moodle_in_any_language_gets_grades_and_a_fresh_time_and_nothing_else(course):
    first, second = course.assign("s001", "s002")
    course.roster.write_text(FRENCH, encoding="utf-8")
    course.hand_in("Élève Un_31_assignsubmission_file/toy.ipynb", first, why=BLANK)
    course.hand_in("Élève Deux_32_assignsubmission_file/toy.ipynb", second)
    start = datetime.now(UTC).replace(microsecond=0)
    course.grade()
    (row,) = course.table("upload.csv")
    assert datetime.fromisoformat(row.pop("Dernière modification (note)")) >= start
    # The importer cuts the number off by counting bytes, so even the kind of space must survive.
    assert row == {"Identifiant": "Participant\xa031", "Nom complet": "Élève Un", "Note": "16"}


@pytest.mark.parametrize(
    ("worksheet", "message"),
    [
        (FRENCH.replace('"20,00"', '"Faible\nBien"'), "on a scale"),
        ('Identifier,Full name,Status,Grade,Scale\nParticipant 1,A,In,,"1\n2"', "on a scale"),
        ("Identifier,Status,Grade,Maximum Grade\nParticipant 1,In,,20.00", "anonymous"),
    ],
)
def test_a_worksheet_that_cannot_take_totals_is_refused(course, capsys, worksheet, message):
    course.hand_in("s001.ipynb", *course.assign("s001"))
    course.roster.write_text(worksheet, encoding="utf-8")
    assert course.run(*course.command()) == 1
    assert message in capsys.readouterr().err and not course.out.exists()
