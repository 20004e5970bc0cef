"""Whose each file is."""

# ruff: noqa: E501  (the tables read best with a row to a line)

import io
import json
from pathlib import PurePosixPath

import pytest

from linklab.coursework.matching import Matcher
from linklab.coursework.roster import read_roster
from linklab.coursework.uploads import Upload

CANVAS = """Student,ID,SIS Login ID,Section
"One, Pupil",501,s001,A
"Two, Pupil",12,s002,A"""
MOODLE = """Identifier,Full name,ID number,Status,Grade,Maximum Grade,Last modified (grade)
Participant 31,Same Name,s001,Submitted,,50.00,-
Participant 32,Same Name,s002,Submitted,,50.00,-
Participant 33,Pupil O'Three,s003,Submitted,,50.00,-"""
NUMBERS = "id\n1\n2\n3\n7\n12"


@pytest.fixture
def match(tmp_path):
    def match(roster, *files):
        """Each student's files by position, latest first, and each unmatched one's suspects.

        A file is "path=id typed in it". Later files are newer.
        """
        (tmp_path / "class.csv").write_text(roster, encoding="utf-8")
        uploads = []
        for time, (path, _, id) in enumerate(file.partition("=") for file in files):
            text = json.dumps({"cells": [{"cell_type": "code", "source": f"student_id = {id!r}"}]})
            uploads.append(Upload(PurePosixPath(path), time, lambda t=text: io.BytesIO(t.encode())))
        claims, strays = Matcher(read_roster(tmp_path / "class.csv"), uploads).match()
        found = {id: [claim.upload.modified for claim in own] for id, own in claims.items()}
        return found | {stray.upload.modified: stray.suspects for stray in strays}

    return match


@pytest.mark.parametrize(
    ("roster", "files", "expected"),
    [
        (NUMBERS, ["7_12_01_toy.ipynb=7"], {"7": [0]}),
        (NUMBERS, ["7/draft_2027_01_toy.ipynb=7", "7/toy.ipynb=7"], {"7": [1, 0]}),
        (NUMBERS, ["01/1/a.ipynb=1", "01/2/a.ipynb=2", "01/3.ipynb"], {"1": [0], "2": [1], "3": [2]}),
        (NUMBERS, ["1/2/a.ipynb=2", "1/3/a.ipynb=3"], {"2": [0], "3": [1]}),
        (NUMBERS, ["01/2/a.ipynb=2", "01/final.ipynb=3"], {"2": [0], 1: ["3"]}),
        (NUMBERS, ["3/1.ipynb=3", "3/2.ipynb=3"], {"3": [1, 0]}),
        (NUMBERS, ["1/2.ipynb=2", "2/a.ipynb=2"], {0: ["1", "2"], "2": [1]}),
        (NUMBERS, ["pupil_12_9_toy.ipynb=12"], {0: ["12"]}),
        ("s001\ns002", ["all/S001/a.ipynb", "s002_a.ipynb", "s0021.ipynb"], {"s001": [0], "s002": [1], 2: []}),
        (CANVAS, ["onepupil_LATE_501_1000_a-1.ipynb", "onepupil_501_999_s002.ipynb"], {"s001": [0, 1]}),
        (CANVAS, ["two_pupil_12_7_b_501_1_c.ipynb", "onepupil_777_5_s001.ipynb"], {"s002": [0], 1: []}),
        (CANVAS, ["s001_12_01_toy.ipynb=s001", "draft_12_01_toy.ipynb=s001"], {"s001": [0], 1: ["s001", "s002"]}),
        (CANVAS, ["s002/notes_12_01_a.ipynb", "s002/a.ipynb"], {"s002": [1, 0]}),
        (MOODLE, ["Same Name_32_assignsubmission_file_/s001.ipynb", "Same Name_31_assignsubmission_file_a.ipynb"], {"s002": [0], "s001": [1]}),
        (MOODLE, ["Blue-Pupil OThree_33_assignsubmission_file/a.ipynb", "Stranger_31_assignsubmission_file/a.ipynb"], {"s003": [0], 1: []}),
        (MOODLE, ["Participant_33_assignsubmission_file/a.ipynb"], {"s003": [0]}),
        ("id,name\n1,Pupil One\n4,Pupil Four", ["Pupil One_4_assignsubmission_file/a.ipynb=1", "Pupil Four_1_assignsubmission_file/a.ipynb"], {"1": [0], 1: ["4"]}),
    ],
)  # fmt: skip
def test_owners(match, roster, files, expected):
    assert match(roster, *files) == expected


@pytest.mark.parametrize(
    ("roster", "file", "message"),
    [
        (MOODLE, "Pupil O'Three_71_assignsubmission_file/a.ipynb", "from another assignment"),
        (MOODLE, "Pupil O'Three_31_assignsubmission_file/a.ipynb", "from another assignment"),
        (MOODLE, "Blue_31_assignsubmission_file/a.ipynb=s001", "Group submissions"),
        (MOODLE, "Default group_assignsubmission_file/a.ipynb", "Group submissions"),
        (CANVAS, "projectgroup3_501_9_a.ipynb=s001", "Group submissions"),
        (CANVAS, "LATE_anon_a1B2c_9_a.ipynb", "anonymous submissions"),
    ],
)
def test_a_download_that_cannot_be_matched_is_refused_by_name(match, roster, file, message):
    with pytest.raises(ValueError, match=message):
        match(roster, file)
