"""Linear models in a space of grams."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmill.arrays import Floats
from gistmill.kernels.lanes import LANES
from gistmill.methods.classify.method import Evidence, Scorer, strongest
from gistmill.spaces.gram_space import GramSpace, token_spans, whole_texts
from gistmill.spaces.grams import WORD, batches, count_grams, locate_grams
from gistmill.spaces.products import block_of, multiply
from gistmill.text.corpus import Corpus

_FAMILIAR = 0.25  # the share of known grams that counts as evidence without any known word


@dataclass(frozen=True)
class GramScorer(Scorer, name="GramScorer"):
    space: GramSpace
    weights: Floats  # (features, opinions, labels) float32
    bias: Floats  # (opinions, labels) float32

    def scores(self, corpus: Corpus) -> Floats:
        return np.asarray(self.opinions(corpus).sum(axis=0))

    def opinions(self, corpus: Corpus) -> Floats:
        texts = whole_texts(corpus)
        products = np.empty((len(texts), self.bias.size))
        for batch in batches(texts):
            products[batch] = self._products(texts[batch])
        return np.asarray(products.reshape(len(texts), *self.bias.shape) + self.bias).swapaxes(0, 1)

    def blended(self, shares: Floats) -> GramScorer:
        weights = np.einsum("fol,o->fl", self.weights, shares.astype(np.float32))
        bias = np.einsum("ol,o->l", self.bias, shares.astype(np.float32))
        return GramScorer(self.space, weights[:, None], bias[None])

    def explain(self, document: Corpus, label: int) -> list[Evidence]:
        """Share each gram's part of the score among the words in which it ends."""
        (text,), space = whole_texts(document), self.space
        vector = space.weigh(space.look_up(count_grams([text], space.kinds))).toarray()[0]
        grams, ends = locate_grams(text, space.kinds)
        columns = space.columns(grams)
        parts = np.append(vector * self.weights[:, :, label].sum(axis=1), 0)[columns]
        parts /= np.bincount(columns)[columns]
        running = np.cumulative_sum(np.bincount(ends, parts, len(text)), include_initial=True)
        start, end = token_spans(document)
        by_token = running[end] - running[start]
        lexicon = document.lexicon
        by_form = np.bincount(document.form, by_token, len(lexicon.forms)) * ~lexicon.stop
        by_word: Counter[str] = Counter()
        for form, weight in zip(lexicon.forms, by_form.tolist(), strict=True):
            by_word[form.lower()] += weight
        return strongest("term", list(by_word), np.array(list(by_word.values())))

    def _products(self, texts: list[str]) -> Floats:
        counts = count_grams(texts, self.space.kinds)
        vectors = self.space.weigh(self.space.look_up(counts))
        products = multiply(vectors, self._blocks)[:, : self.bias.size]
        strange = np.flatnonzero(np.diff(vectors.indptr) <= _FAMILIAR * np.diff(counts.starts))
        if len(strange):
            products[strange[vectors[strange] @ self._telling == 0]] = np.nan
        return products

    @cached_property
    def _telling(self) -> Floats:
        """Which grams are evidence on their own: words, or any gram in a space without words."""
        return np.asarray((self.space.grams & 3 == WORD) | (not self.space.kinds.words), np.float32)

    @cached_property
    def _blocks(self) -> list[Floats]:
        weights = self.weights.reshape(len(self.weights), self.bias.size)
        return [block_of(weights, first) for first in range(0, self.bias.size, LANES)]
