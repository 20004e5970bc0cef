import pytest

from linklab.publishing.quotes import untied, verify


@pytest.mark.parametrize(
    "tie",
    [
        "0.74<!--= x -->",
        "74.1%<!--= x -->",
        "**0.7**<!--= x -->",
        "$h = 0.74$<!--= x -->",
        "−0.74<!--= -x -->",
        "7,412<!--= 10_000 * x -->",
        "most<!--check x > 0.5 -->",
    ],
)
def test_a_tie_holds_until_its_value_drifts(tie):
    prose = f"With $n$ nodes it is {tie}, and $m$ links."
    verify(prose, {"x": 0.7412})
    assert untied(prose) == []
    with pytest.raises(AssertionError, match="The text"):
        verify(prose, {"x": 0.4})


@pytest.mark.parametrize(
    ("prose", "figures"),
    [
        ("It scores 0.74.", ["0.74"]),
        ("From 0.5 to 0.6<!--= x --> and 7%", ["0.5", "7%"]),
        ("2,708 nodes, 13 classes and 12 groups", ["2,708", "13"]),
        (r"$\rho \approx 0.3$ and $x / 0.1 + y$", ["0.3"]),
        ("`noise=0.5` in lesson 13, Table 20, §2.1 of [it](a_1.5.ipynb), 2007; 45–75 minutes", []),
        ("The paper has 0.89<!--given-->.", []),
        ("<!--given table-->\n\n| 0.1 |\n|---|\n| 0.2 |\n\nOurs is 0.3.", ["0.3"]),
    ],
)
def test_finds_the_figures_that_nobody_tied(prose, figures):
    assert untied(prose) == figures
