import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from gistmill.methods.phrases.relatedness import cooccurrences, log_likelihood_ratio
from gistmill.methods.phrases.wordnet import WordNet, wordnet


def test_lin_similarity_matches_values_worked_by_hand():
    # Eight synsets: root > animal > (dog, cat, bat), root > tool > (club, hammer).
    animal, dog, cat, bat, tool, club, hammer = range(7)
    links = {
        "": [],
        "dog": [(animal, dog), (dog, dog)],
        "cat": [(animal, cat), (cat, cat)],
        "bat": [(animal, bat), (bat, bat), (tool, club), (club, club)],
        "hammer": [(tool, hammer), (hammer, hammer)],
        "animal": [(animal, animal)],
    }
    ancestor, sense = np.int32([link for own in links.values() for link in own]).T.copy()
    none = np.zeros(len(links), np.uint8)
    starts = np.cumsum([0, *map(len, links.values())], dtype=np.int32)
    information = np.float32(-np.log(np.array([4, 1, 1, 1, 3, 1, 1]) / 8))
    table = WordNet(list(links), none, none, none, starts, ancestor, sense, information)

    def lin(one, other):
        return table.similarity([one, other])[0, 1]

    assert lin("dog", "cat") == pytest.approx(1 / 3)  # 2·log(4/8) / (2·log(1/8))
    assert lin("dog", "animal") == pytest.approx(1 / 2)
    assert lin("bat", "hammer") == pytest.approx(math.log(3 / 8) / math.log(1 / 8))
    assert lin("bat", "cat") == pytest.approx(1 / 3)
    assert lin("dog", "hammer") == lin("dog", "unheard") == 0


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
