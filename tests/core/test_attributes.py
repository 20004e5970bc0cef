"""Tables of cells become matrices."""

import numpy as np
import pandas as pd
import pytest

from helpers.core.tables.attributes import MAX_CATEGORIES, encode


def columns(table, **options):
    matrix, names, _ = encode(pd.DataFrame(table), **options)
    return dict(zip(names, matrix.toarray().T.tolist(), strict=True))


def test_a_table_worked_by_hand():
    table = {
        "age": ["20", "", "60", "30"],
        "town": ["Ayr", "Ely", None, "Ayr"],
        "p": [0.5, 0, 1, 1],
    }
    assert columns(table) == {
        "age": [0, 0.25, 1, 0.25],
        "town=Ayr": [1, 0, 0, 1],
        "town=Ely": [0, 1, 0, 0],
        "p": [0.5, 0, 1, 1],
        "age is blank": [0, 1, 0, 0],
    }


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "-2", "1.000,25"], [1.5, -2, 1000.25]),
        (["1,000.5", "1e3", "+.5"], [1000.5, 1000, 0.5]),
        (["1,000,000", "2,500"], [1e6, 2500]),
        (["0,125", "2,500"], [0.125, 2.5]),
        (["1 200", "£30", "45 %", "−1"], [1200, 30, 45, -1]),
        (["(200)", "１２"], [-200, 12]),
        (["2020-01-01", pd.Timestamp("2021-07-01")], [2020, 2021.5]),
        ([True, "FALSE", "true"], [1, 0, 1]),
        (["1", "NA", "3", "#N/A", np.inf], [1, 2, 3, 2, 2]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    assert columns({"x": cells}, scale=False)["x"] == numbers


def test_an_ambiguous_comma_is_not_guessed():
    table = {"x": ["1,250", "900"]}
    with pytest.raises(ValueError, match="(?s)1,250.*decimal="):
        columns(table)
    assert columns(table, scale=False, decimal=",")["x"] == [1.25, 900]
    assert columns(table, scale=False, decimal=".")["x"] == [1250, 900]


def test_a_stray_word_among_numbers_is_reported():
    assert "'five'" in encode(pd.DataFrame({"x": ["1", "2", "3", "9", "five"]}))[2][0]


def test_na_is_a_category_among_words():
    assert list(columns({"region": ["NA", "EU", "NA"]})) == ["region=EU", "region=NA"]


def test_free_text_becomes_words():
    found = columns({"bio": ["Plays chess daily", "plays judo", "", "chess, mostly"]})
    assert [value > 0 for value in found["bio: chess"]] == [True, False, False, True]


def test_identifiers_are_left_out_and_reported():
    table = {
        "Label": ["a", "b"] * 5,
        "pupil_id": [7, 3, 9, 14, 2, 8, 1, 30, 5, 6],
        "row": range(10),
        "contact": [f"s00{number}@example.org" for number in range(10)],
        "who": [f"Pupil Number {letter}" for letter in "ABCDEFGHIJ"],
        "empty": [""] * 10,
        "class_id": [3, 8] * 5,
        "paid": [0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5, 0],
    }
    _, names, notes = encode(pd.DataFrame(table))
    assert names == ["class_id=3", "class_id=8", "paid"]
    assert all(repr(heading) in notes[0] for heading in list(table)[:6])


def test_rare_categories_share_a_column():
    names = list(columns({"town": [f"t{number // 2}" for number in range(1000)]}))
    assert len(names) == MAX_CATEGORIES and names[-1] == "town=(rare)"


def test_a_few_codes_and_a_word_are_categories():
    assert list(columns({"x": ["0", "1", "0", "unsure"]})) == ["x=0", "x=1", "x=unsure"]


def test_one_category_typed_in_several_ways():
    assert columns({"x": ["Ayr", "AYR", "Ayr.", "Aa", "AA"] * 2}).keys() == {
        "x=Ayr",
        "x=Aa",
        "x=AA",
    }


def test_dates_are_years_and_an_unclear_one_is_asked_about():
    assert columns({"x": ["1 July 2020", "Jan 1, 2021"]}, scale=False)["x"] == [2020.5, 2021]
    with pytest.raises(ValueError, match="dayfirst=True: 01 July 2020"):
        columns({"x": ["01/07/2020"]})
    assert columns({"x": ["01/07/2020"]}, scale=False, dayfirst=True)["x"] == [2020.5]


@pytest.mark.parametrize("space", [" ", "_"])
def test_short_titles_are_words(space):
    kinds = ["Rovers", "Gazette", "Council"]
    titles = [f"Town{chr(65 + n % 26)}{chr(65 + n // 26)}{space}{kinds[n % 3]}" for n in range(300)]
    found = columns({"page": [*titles, titles[0]]})
    assert [value > 0 for value in found["page: gazette"][:6]] == [False, True, False] * 2
