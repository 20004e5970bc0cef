"""Shared work is done once, and only where sharing was asked for."""

import numpy as np

from helpers.core.sharing import shared, sharing


def pick(values, places):
    return values[places]


def test_a_result_is_reused_for_the_same_subject_and_equal_arguments_alone():
    values = np.arange(5)
    with sharing():
        first = shared(pick, values, [1, 2], keep=2)
        assert shared(pick, values, [1, 3], keep=2).tolist() == [1, 3]
        assert shared(pick, values, [1, 2], keep=2) is first
        assert shared(pick, -values, [1, 2], keep=2).tolist() == [-1, -2]
        assert shared(pick, values, [1, 2], keep=2) is not first  # only two are kept
    assert shared(pick, values, [1, 2]) is not shared(pick, values, [1, 2])
