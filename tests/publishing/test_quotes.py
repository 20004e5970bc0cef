import pytest

from linklab.publishing.quotes import agree, untied, verify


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


@pytest.mark.parametrize(
    ("stored", "fresh", "is_same"),
    [
        ("0.80 and 74%", "0.79 and 75%", True),
        ("gain +0.0 ± 1.9", "gain -0.1 ± 2.0", True),
        ("a  0.8\nb 2,708", "a 0.81\nb  2,709", True),
        ("0.8", "0.82", False),
        ("0.01", "−0.01", False),
        ("0 of 1000 leak", "1 of 1000 leak", False),
        ("holds 0.5", "fails 0.5", False),
        ("0.5", "nan", False),
        ("0.5", "0.5 0.5", False),
    ],
)
def test_texts_agree_to_within_one_in_the_last_digit(stored, fresh, is_same):
    assert agree(stored, fresh) == agree(fresh, stored) == is_same


def test_only_ties_that_lack_a_download_are_left_out():
    prose = "0.9<!--= far --> and 0.5<!--= max(near for _ in 'ab') -->"
    verify(prose, {"far": 0, "near": 0.5}, unsound={"far"})
    with pytest.raises(AssertionError, match="says 0.5"):
        verify(prose, {"far": 0, "near": 0.1}, unsound={"far"})
