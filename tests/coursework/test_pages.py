"""The marker sees what the student wrote, and nothing that a student wrote can act."""

import json
import re
from base64 import b64encode

import pytest

from linklab.coursework.typeset import typeset

BLANK = "YOUR ANSWER HERE"
PNG = b64encode(b"\x89PNG pasted").decode()


def visible(page):
    return re.sub(r"<[^>]*>", "", page)


@pytest.mark.parametrize(
    "text",
    [
        r"so $A_{vu}\,x_u * y_v * z$ holds",
        "$$\nA_{vu}\\,x_u\n- y_v\n=\nz\n$$",
        r"\(\arg\max_u A_{vu}\,x_u\)",
        r"\begin{aligned} A_{vu} &= x_u \\ y &= z \end{aligned}",
        "| a |\n|---|\n| $|A_{vu}|$ |",
    ],
)
def test_formulas_are_typeset(text):
    page = typeset(text)
    assert "<msub><mi>A</mi>" in page and "<em>" not in page
    assert not re.search(r"[$\\_&]", visible(page).replace("&amp;", "&"))


@pytest.mark.parametrize("text", [r"$\frac{a$", "$50% of x_i$", "`$a_b$`", "    $a_b$"])
def test_code_and_formulas_that_cannot_be_typeset_stay_as_typed(text):
    assert text.strip("` ") in visible(typeset(text))


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script> <img src=x onerror=y>",
        r"$\text{</math><script>x</script>}$ $\text{&lt;script&gt;}$",
        r'$\href{javascript:x}{a}$ $\color{red" onclick="x}{a}$ $\style{display:none}{a}$',
        '[a](javascript:x) ![a](http://localhost/x) [b]($"onclick="x$)',
        '```$"onclick="x$\na\n```',
    ],
)
def test_text_stays_inert(text):
    tags = re.findall(r"<[^>]*>", re.sub(r'(title|class)="[^"]*"', "", typeset(text)))
    assert not [tag for tag in tags if re.search(r"script|img|href|src|onclick|style=", tag)]


def test_an_answer_without_text_is_pending_and_shown(course, capsys):
    first, second, third = course.assign("s001", "s002", "s003")
    proof = course.mock.code_cell("# By induction on a_n\nprint('so it', 'holds')")
    first["cells"].append(proof)
    second["cells"][-1]["attachments"] = {"a.png": {"image/png": PNG}}
    third["cells"].append(course.mock.code_cell("import matplotlib.pyplot as p\np.plot([1]);"))
    for id, handout in zip(["s001", "s002", "s003"], [first, second, third], strict=True):
        for cell in handout["cells"]:
            cell.setdefault("id", "added")
        pasted = "![a](attachment:a.png)" if handout is second else BLANK
        course.hand_in(f"{id}/toy.ipynb", handout, why=pasted)
    assert [row["why"] for row in course.grade().values()] == ["pending"] * 3
    marking = course.page("marking/why")
    assert capsys.readouterr().out.count("why: no text") == marking.count("no text") == 3
    assert "By induction on a_n" in marking and "so it holds" in marking
    for picture in re.findall(r'src="(.*?)"', marking):
        assert (course.out / "marking" / picture).read_bytes().startswith(b"\x89PNG")
    assert marking.count("<img") == 2 and PNG in course.page("feedback/s002")
    assert "so it holds" not in course.page("feedback/s001")  # a run could print a hidden test


def test_notes_name_questions_as_the_handout_does_and_give_the_line(course, capsys):
    heading = {"cell_type": "markdown", "metadata": {}}
    course.source["cells"].insert(3, {**heading, "id": "h2", "source": "## 2. Yours (5 points)"})
    course.source["cells"].insert(1, {**heading, "id": "h1", "source": "## 1. Twice (3 points)"})
    own = "n = int(input('How many? '))\nwhile input() != 'q': pass\nanswer = 7 * seed"
    double = "\n\ndef double(x):\n    return x +"
    course.hand_in("s001.ipynb", *course.assign("s001"), double=double, own=own)
    assert course.grade()["s001"]["score"] == "5"
    note = "error (SyntaxError) on line 4, `return x +`: 1. Twice"
    for text in [capsys.readouterr().out, course.page("feedback/s001"), course.page("marking/why")]:
        assert note in text and "renamed file" in text


def test_a_handout_can_begin_by_installing_and_is_graded_without_that(course, quick):
    course.assign("s001")
    url = "https://example.org/linklab.whl"
    command = ["assign", course.name, "--roster", course.roster, "--install-from", url]
    assert course.run(*command, "--out", course.folder / "colab") == 0
    handout = json.loads((course.folder / "colab/s001/toy.ipynb").read_bytes())
    assert url in "".join(handout["cells"][0]["source"])
    course.hand_in("s001/toy.ipynb", handout)
    assert course.grade()["s001"]["status"] == "pending: why"
