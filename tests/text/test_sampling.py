from collections import Counter

import numpy as np
import pytest
from xxhash import xxh3_64_intdigest

from gistmill.runs.ledger.keys import key_of
from gistmill.text.analysis import analyse
from gistmill.text.sampling import assign_folds, length_limit, sample_rows
from gistmill.text.settings import TextSettings


def test_a_document_has_the_hash_that_stores_keep():
    stored = xxh3_64_intdigest("Заголовок\0正文".encode())
    assert analyse(["Заголовок"], ["正文"], TextSettings()).hashes.tolist() == [stored]
    assert key_of("Заголовок", "正文") == stored - 2**63


@pytest.mark.parametrize(
    ("budget", "rows"), [(0, []), (1, [1]), (10, [1]), (11, [1, 3]), (99, [1, 3, 0])]
)
def test_a_sample_takes_distinct_items_by_hash_until_it_has_enough(budget, rows):
    hashes, sizes = np.array([7, -2, -2, 5]), np.array([3, 10, 10, 4])
    assert sample_rows(hashes, sizes, budget).tolist() == rows


@pytest.mark.parametrize("budget", [0, 2, 17, 50, 65])
def test_the_length_limit_is_the_highest_that_fits(budget):
    lengths = np.array([30, 0, 5, 1, 30])
    limit = length_limit(lengths, budget)
    assert np.minimum(lengths, limit).sum() <= budget < np.minimum(lengths, limit + 1).sum()


def test_folds_are_even_in_size_and_in_each_class():
    classes = np.random.default_rng(0).integers(4, size=103)
    folds = assign_folds(classes, 5)
    for own in (folds, *(folds[classes == label] for label in range(4))):
        assert np.ptp(list(Counter(own.tolist()).values())) <= 1
