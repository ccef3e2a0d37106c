"""The topic degree: boosted oblivious trees over a candidate's signals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.kernels import kernel
from gistmill.records import Record, from_parquet

GROUPS = ("frequency", "position", "form", "collection", "topic", "chain")
GENRE, NEWS = "form.russian", 2  # the signal, and its value, that mark Russian journalism
BLOCK = 1024  # candidates scored together, so that their signals stay in the cache


@dataclass(frozen=True)
class TopicDegree(Record, name="TopicDegree"):
    """The log-odds that a candidate is a topic phrase: the sum of one leaf of each tree.

    A tree asks every candidate the same questions, "is this signal above that threshold?". The
    answers, from the first, are the binary digits of the leaf.
    """

    signals: list[str]  # (signals,) "group.name"
    signal: Ints  # (trees, depth) int32 index into `signals`
    threshold: Floats  # (trees, depth) float32
    value: Floats  # (trees, leaves) float32
    cover: Floats  # (trees, leaves) float32 weight of the training candidates in the leaf
    news: TopicDegree | None = None  # takes over in Russian journalism; its signals extend these

    def log_odds(self, signals: Mapping[str, Floats]) -> Floats:
        """Return (candidates,) the log-odds for the named signals."""
        return self._sum(signals, lambda trees: trees.value[None]).ravel()

    def probability(self, signals: Mapping[str, Floats]) -> Floats:
        probability: Floats = 1 / (1 + np.exp(-self.log_odds(signals)))
        return probability

    def explain(self, signals: Mapping[str, Floats]) -> Floats:
        """Return (candidates, GROUPS) what each group adds to an average candidate's log-odds."""
        return self._sum(signals, lambda trees: trees._credit).T

    def followed_by(self, other: TopicDegree) -> TopicDegree:
        """Return these trees and the other's, which are as deep and have the same signals."""
        return TopicDegree(
            self.signals,
            np.concatenate([self.signal, other.signal]),
            np.concatenate([self.threshold, other.threshold]),
            np.concatenate([self.value, other.value]),
            np.concatenate([self.cover, other.cover]),
            self.news and self.news.followed_by(other),
        )

    def _sum(
        self, signals: Mapping[str, Floats], leaves: Callable[[TopicDegree], Floats]
    ) -> Floats:
        """Return (outputs, candidates) sums of the (outputs, trees, leaves) values."""
        rows = np.arange(len(signals[self.signals[0]]))
        sums = np.empty((len(leaves(self)), len(rows)), np.float32)
        shares = [(self, rows)]
        if self.news:
            is_news = signals[GENRE] == NEWS
            shares = [(self, rows[~is_news]), (self.news, rows[is_news])]
        for trees, own in shares:
            for first in range(0, len(own), BLOCK):
                block = own[first : first + BLOCK]
                values = np.array([signals[name].take(block) for name in trees.signals])
                sums[:, block] = _sum_leaves(values, trees.signal, trees.threshold, leaves(trees))
        return sums

    @cached_property
    def _credit(self) -> Floats:
        """(GROUPS, trees, leaves): each answer's change of the expected leaf goes to its group."""
        groups = np.array([GROUPS.index(name.partition(".")[0]) for name in self.signals])
        (trees, depth), cover = self.signal.shape, self.cover + 1e-9
        credit = np.zeros((len(GROUPS), *self.value.shape), np.float32)

        def expected(answers: int) -> Floats:
            shape = trees, 1 << answers, 1 << (depth - answers)
            mean = np.average(self.value.reshape(shape), 2, cover.reshape(shape))
            return np.repeat(mean, shape[2], axis=1)

        for level in range(depth):
            change = expected(level + 1) - expected(level)
            credit[groups[self.signal[:, level]], np.arange(trees)] += change
        return credit


@cache
def default_degree() -> TopicDegree:
    """Return the degree that `scripts/fit_degree.py` fitted."""
    content = (files("gistmill.methods.phrases") / "data" / "degree.parquet").read_bytes()
    return from_parquet(content, TopicDegree)


@kernel
def _sum_leaves(values: Floats, signal: Ints, threshold: Floats, leaves: Floats) -> Floats:
    sums = np.zeros((len(leaves), values.shape[1]), np.float32)
    leaf = np.empty(values.shape[1], np.uint32)
    for tree in range(len(signal)):
        leaf[:] = 0
        for level in range(signal.shape[1]):
            row, limit = values[signal[tree, level]], threshold[tree, level]
            for item in range(len(leaf)):
                leaf[item] = leaf[item] << 1 | (row[item] > limit)
        for output in range(len(sums)):
            total, value = sums[output], leaves[output, tree]
            for item in range(len(leaf)):
                total[item] += value[leaf[item]]
    return sums
