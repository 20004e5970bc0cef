"""What a submission can and cannot reach. Every target is a file or a server that the test made."""

import os
import socket
import subprocess
import sys

import pytest

from helpers.core.resources import bundled_folder
from linklab.coursework import confinement, surroundings
from linklab.coursework.runner import Limits, run_steps
from linklab.coursework.submission import Step

confined = pytest.mark.skipif(not confinement.is_available(), reason="needs Linux with Landlock")


def errors(codes, **limits):
    steps = [Step("own", "", code) for code in ["import os, shutil, socket, subprocess", *codes]]
    return [each.get("error") for each in run_steps(steps, Limits(60, 2000, **limits))][1:]


@confined
def test_the_instructors_files_servers_and_processes_are_out_of_reach(tmp_path):
    (secret := tmp_path / "marks.csv").write_text("private", encoding="utf-8")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX) as unix,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        path = repr(str(secret))
        attempts = [
            f"open({path}).read()",
            f"open({path}, 'a').close()",
            f"os.listdir({str(tmp_path)!r})",
            f"os.symlink({path}, 'link'); open('link').read()",
            f"os.link({path}, 'twin')",
            f"os.truncate({path}, 7)",
            f"os.rename({path}, {path})",
            f"open({str(tmp_path / 'new')!r}, 'w').close()",
            f"open({str(bundled_folder('notebooks') / 'assignments/links.ipynb')!r}).read()",
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
            f"os.kill({other.pid}, 0)",
            f"open('/proc/{other.pid}/environ').read()",
            f"subprocess.run([{sys.executable!r}, '-V'])",
        ]
        before = secret.stat()
        *refused, _ = errors([*attempts, f"os.chmod({path}, 0); os.utime({path}, (0, 0))"])
        assert set(refused) <= {"PermissionError", "OSError"}, refused
        assert secret.stat() == before
        assert errors(attempts, trust=True) == [None] * len(attempts)


@confined
def test_ordinary_work_runs_confined():
    work = [
        "os.mkdir('a'); open('a/b', 'w').close(); shutil.copy2('a/b', 'c'); shutil.rmtree('a')",
        "import helpers; graph = helpers.load_dataset('karate')",
        "import pandas as pd; pd.DataFrame([1]).to_excel('a.xlsx'); pd.read_excel('a.xlsx')",
        "from sklearn.ensemble import HistGradientBoostingClassifier as Trees\n"
        "from sklearn.model_selection import cross_val_score\n"
        "cross_val_score(Trees(max_iter=2), graph.adjacency.toarray(), graph.labels, n_jobs=2)",
        "import concurrent.futures as f; f.ThreadPoolExecutor().submit(int).result()",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
    ]
    assert errors(work) == [None] * len(work)


@confined
def test_grades_kept_among_pythons_own_files_are_hidden(tmp_path, monkeypatch):
    for name in ["some.dist-info", "library", "graded"]:
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").touch()
    monkeypatch.syspath_prepend(tmp_path)
    reads = [f"open({str(tmp_path / name / 'file')!r})" for name in ["library", "graded"]]
    reads.append(f"os.listdir({str(tmp_path / 'graded')!r})")
    assert errors(reads, private=(tmp_path / "graded",)) == [None, *["PermissionError"] * 2]


@confined
def test_a_wheels_assignment_is_hidden_and_its_neighbours_still_import(tmp_path, monkeypatch):
    for name in ["some.dist-info", "notebooks"]:
        (tmp_path / name).mkdir()
    for name in ["library.py", "notebooks/source.ipynb"]:
        (tmp_path / name).touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(surroundings, "bundled_folder", lambda name: tmp_path / name)
    source = tmp_path / "notebooks/source.ipynb"
    codes = ["import library", f"open({str(source)!r})"]
    assert errors(codes, private=(source,)) == [None, "PermissionError"]


@confined
def test_grade_confines_by_default(course):
    first, second = course.assign("s001", "s002")
    theirs = course.hand_in("s002/toy.ipynb", second)
    own = f"open({str(theirs)!r}).read()\nanswer = 7 * seed"
    course.hand_in("s001/toy.ipynb", first, own=own)
    assert "PermissionError" in course.grade()["s001"]["status"]
    assert course.grade("--trust")["s001"]["score"] == "8"


def test_without_confinement_grading_needs_trust(course, quick, monkeypatch, capsys):
    monkeypatch.setattr(confinement, "is_available", lambda: False)
    course.hand_in("s001.ipynb", *course.assign("s001"))
    assert course.run(*(each for each in course.command() if each != "--trust")) == 1
    assert "--trust" in capsys.readouterr().err and not course.out.exists()
    assert course.grade("--trust")["s001"]["score"] == "8"


def test_the_path_reaches_the_worker_and_a_run_cut_by_ctrl_c_gives_no_outcome(monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + "conda-dlls")
    assert errors(["assert 'conda-dlls' in os.environ['PATH']"], trust=True) == [None]
    limits = Limits(60, 2000, trust=True)
    limits.stop.set()
    with pytest.raises(KeyboardInterrupt):
        run_steps([Step("own", "", "import os; os._exit(1)")], limits)
