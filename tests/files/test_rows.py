"""Weights, times, direction and two sides, from a table of links."""

import pandas as pd
import pytest

from helpers import Question, read_graph


def timed(*cells, heading="date", **options):
    ends = {"from": ["a"] * len(cells), "to": [f"n{k}" for k in range(len(cells))]}
    return read_graph(pd.DataFrame(ends | {heading: cells}), **options)


@pytest.mark.parametrize(
    "cell",
    [
        "2021-03-14 15:09",
        "2021-03-14T16:09:00+01:00",
        "2021-03-14T15:09:00.000Z",
        "2021/03/14 15:09",
        "14/03/2021 15:09:00",
        "3/14/21 3:09 PM",
        "14.3.2021, 15:09",
        "14-Mar-21 15:09",
        "14th March 2021 at 3:09 p.m.",
        "March 14, 2021 3:09pm",
        "Sun, 14 Mar 2021 07:09:00 -0800",
        "Sun Mar 14 15:09:00 +0000 2021",
        "14/Mar/2021:15:09:00 +0000",
        pd.Timestamp("2021-03-14 15:09"),
    ],
)
def test_dates_as_people_write_them(cell):
    assert timed(cell, heading="sent").records["time"][0] == pd.Timestamp("2021-03-14 15:09")


def test_day_and_month_are_told_by_other_rows_or_asked_about():
    assert timed("03/04/2020", "25/04/2020").records["time"].dt.month.tolist() == [4, 4]
    assert timed("03/04/2020", "03/25/2020").records["time"].dt.month.tolist() == [3, 3]
    with pytest.raises(Question, match="03/04/2020") as asked:
        timed("03/04/2020", "05/04/2020")
    graphs = [timed("03/04/2020", **reading.arguments) for reading in asked.value.readings]
    assert [graph.records["time"][0].month for graph in graphs] == [4, 3]


def test_other_ways_to_write_times(write):
    assert timed("20201231", "20210101").rows.ages.tolist() == [86400, 0]
    assert timed("12:30 AM", "9:00", heading="time").rows.times.tolist() == [1800, 32400]
    assert timed(1999, 2004, heading="Year").rows.times.tolist() == [1999, 2004]
    graph = read_graph(write("l.csv", "from,to,date,time\na,b,2020-05-01,09:30\n"))
    assert graph.records["time"][0] == pd.Timestamp("2020-05-01 09:30")


@pytest.mark.parametrize(
    ("heading", "cells", "role"),
    [
        ("date", ["2020-01-01", "soon", "2020-01-02"], "time"),
        ("date", ["2020-01-01", "", "2020-01-02"], "time"),
        ("weight", ["1", "-2", "3"], "weight"),
    ],
)
def test_a_column_with_a_fault_is_named_and_refused_if_chosen(heading, cells, role):
    graph = timed(*cells, heading=heading)
    assert graph.records is None and graph.n_links == 3 and f"{cells[1]!r}, not a" in str(graph)
    with pytest.raises(ValueError, match=f"{cells[1]!r}, not a.*{role}=None"):
        timed(*cells, heading=heading, **{role: heading})


def test_weights_add_up_and_direction_is_kept_on_request(write):
    path = write("l.csv", "from;to;km;weight\na;b;9;0,5\nb;a;9;2\na;b;9;1\nb;c;4;\n")
    graph = read_graph(path, directed=True)
    assert graph.weighted(directed=True).toarray().tolist() == [[0, 1.5, 0], [2, 0, 1], [0, 0, 0]]
    assert "Weights are from 'weight'" in str(graph) and "columns: 'km'" in str(graph)
    assert read_graph(path).weighted()[0, 1] == 3.5
    assert read_graph(path, weight="km").weighted()[1, 2] == 4
    assert read_graph(path, weight=None).weighted()[0, 1] == 3


def test_columns_without_headings(write):
    graph = read_graph(write("l.txt", "7 8 5 1262304000\n8 9 1 1262304060\n7 9 2 1262304000\n"))
    assert (graph.rows.weights.tolist(), graph.rows.ages.tolist()) == ([5, 1, 2], [60, 0, 60])
    rising = write("l.txt", "".join(f"{1 + k % 4} {1 + (k + 1) % 4} {50 + k}\n" for k in range(12)))
    with pytest.raises(Question, match="times or weights"):
        read_graph(rising)
    assert read_graph(rising, time=2).has_times and not read_graph(rising, weight=2).has_times


def test_two_sides_are_recognised_and_a_table_of_items_joins_them(write):
    ratings = write("r.csv", "userId,movieId,rating,timestamp\n1,1,5,10\n1,2,3,20\n2,1,4,30\n")
    films = write("f.csv", "movieId,title\n1,Up\n2,Jaws\n3,Heat\n")
    graph = read_graph(ratings, nodes=films)
    assert graph.display_names.tolist() == ["Up", "Jaws", "Heat", "user 1", "user 2"]
    assert graph.sides.tolist() == [1, 1, 1, 0, 0] and graph.has_times and graph.has_weights
    assert read_graph(ratings, sides=None).sides is None


def test_ends_that_share_no_name_are_two_sides_unless_by_chance():
    pairs = [(f"bee {b}", f"herb {h}") for b in range(4) for h in range(3)]
    assert read_graph(pd.DataFrame(pairs)).sides.tolist() == [0] * 4 + [1] * 3
    assert read_graph(pd.DataFrame(pairs[:4])).sides is None
    assert read_graph(pd.DataFrame([("hub", f"n{k}") for k in range(30)])).sides is None
    same_kind = pd.DataFrame({"user_id": [1, 2], "friend_id": [2, 3]})
    assert read_graph(same_kind).n_nodes == 3
