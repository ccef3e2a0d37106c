from itertools import chain, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from gistmill.methods.phrases.relatedness import cooccurrences, log_likelihood_ratio
from gistmill.methods.phrases.wordnet import wordnet

WORDNET = Path("/usr/share/wordnet")


@pytest.fixture(scope="module")
def reader():
    if not WORDNET.is_dir():
        pytest.skip("Debian's wordnet-base is not installed")
    from scripts.build_wordnet import Reader

    return Reader(WORDNET)


class Descendants(dict):
    """Information content as NLTK takes it: a count for each offset, and the total under 0."""

    def __init__(self, reader, part, total):
        self.reader, self.part, self[0] = reader, part, total

    def __missing__(self, offset):
        found = waiting = {self.reader.synset_from_pos_and_offset(self.part, offset)}
        while waiting := {s for w in waiting for s in w.hyponyms() + w.instance_hyponyms()} - found:
            found |= waiting
        return self.setdefault(offset, len(found))


def test_similarity_is_nltks_lin_similarity_of_the_best_pair_of_senses(reader):
    listed = (
        "car automobile bicycle dog cat bat hammer bank river money sorrow joy run walk think "
        "believe einstein physicist paris city network quickly green cdma"
    )
    words = listed.split()
    counts = {"n": Descendants(reader, "n", 82_115), "v": Descendants(reader, "v", 13_767)}

    def best(one, other):
        pairs = (product(reader.synsets(one, part), reader.synsets(other, part)) for part in counts)
        return max((a.lin_similarity(b, counts) for a, b in chain(*pairs)), default=0)

    expected = [[1 if one == other else best(one, other) for one in words] for other in words]
    assert wordnet().similarity(words) == pytest.approx(np.array(expected), abs=1e-5)
    assert wordnet().similarity(["geese", "duck"])[0, 1] == pytest.approx(best("geese", "duck"))


def test_shipped_wordnet_ranks_synonyms_above_relatives_above_strangers():
    similarity = wordnet().similarity(["car", "automobile", "bicycle", "sorrow", "cdma"])
    assert similarity[0, 1] == pytest.approx(1)
    assert 1 > similarity[0, 2] > 0.5 > similarity[0, 3]
    assert similarity[0, 4] == 0
    assert np.array_equal(similarity, similarity.T)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.integers(0, 500), min_size=4, max_size=4))
def test_log_likelihood_ratio_is_scipys_g_statistic_unless_words_avoid_each_other(cells):
    both, only_one, only_other, neither = cells
    expected = 0
    if both * neither > only_one * only_other:
        table = np.reshape(cells, (2, 2))
        expected = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    ratio = log_likelihood_ratio(both, both + only_one, both + only_other, sum(cells))
    assert ratio == pytest.approx(expected, abs=1e-8)


def test_cooccurrence_counts_units_not_mentions():
    member = np.int32([0, 1, 0, -1, 1, 2, 2, 0, 1])
    together = cooccurrences(member, np.array([0, 4, 7, 9]), 3)
    assert together.tolist() == [[2, 0, 0], [2, 3, 0], [0, 1, 1]]
