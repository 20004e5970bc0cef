import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale

from helpers.core.preparation import Preparation

RNG = np.random.default_rng(0)
WORDS, NUMBERS = RNG.poisson(0.3, (200, 30)).astype(float), RNG.normal(50, 9, (200, 2))
BOTH = np.hstack([WORDS, NUMBERS])


def test_numbers_are_standardised_and_words_become_tf_idf():
    preparation = Preparation(sparse.csr_array(BOTH))
    weighted = preparation.weighted(sparse.csr_array(BOTH)).toarray()
    np.testing.assert_allclose(weighted[:, :2], scale(NUMBERS), atol=1e-5)
    tf_idf = TfidfTransformer().fit_transform(WORDS).toarray()
    np.testing.assert_allclose(weighted[:, 2:] / preparation.length, tf_idf, atol=1e-5)
    np.testing.assert_allclose(preparation.scaled(BOTH)[:, 2:], WORDS)


def test_topics_are_few_and_centred_and_do_not_depend_on_the_other_rows():
    preparation = Preparation(BOTH, n_topics=4)
    topics = preparation.topics(BOTH)
    assert topics.shape == (200, 4)
    np.testing.assert_allclose(topics.mean(axis=0), 0, atol=1e-5)
    np.testing.assert_allclose(preparation.topics(BOTH[:3]), topics[:3], atol=1e-5)


def test_no_rows_or_no_columns():
    for shape in [(0, 3), (3, 0)]:
        assert Preparation(np.zeros(shape)).topics(np.zeros(shape)).shape == shape
