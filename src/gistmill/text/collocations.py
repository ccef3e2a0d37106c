"""Find a collection's fixed word pairs, with gensim's Phrases."""

from collections import Counter
from itertools import pairwise

import numpy as np

from gistmill.text.characters import fold, script_of
from gistmill.text.corpus import Boundary, Corpus, Tag
from gistmill.text.languages.russian_phrases import nominative

_LEAST_COUNT = 5
_LEAST_NPMI = 0.5
_MOST = 5000
_HEADS = [Tag.NOUN, Tag.PROPER, Tag.VERBAL_NOUN]


def find_collocations(corpus: Corpus) -> tuple[str, ...]:
    """Return the strongest pairs, sorted and as a reader would write them, to add to `keep`.

    A pair holds no stop word or punctuation, and at least one noun.
    """
    from gensim.models.phrases import Phrases

    lexicon = corpus.lexicon
    # Numbers stand in for the terms, which may hold the underscore that Phrases joins with.
    term, stop = lexicon.term[corpus.form], lexicon.stop[corpus.form]
    is_head = np.isin(corpus.tag, _HEADS)
    linked = (corpus.boundary[1:] == Boundary.NONE) & ~stop[:-1] & ~stop[1:]
    linked &= is_head[:-1] | is_head[1:]
    words = list(map(str, term.tolist()))
    edges = [0, *(np.flatnonzero(~linked) + 1).tolist(), len(words)]
    runs = [words[start:end] for start, end in pairwise(edges)]
    model = Phrases(runs, _LEAST_COUNT, _LEAST_NPMI, scoring="npmi", max_vocab_size=1 << 62)

    # Pairs are scored one by one: `export_phrases` would lose those that overlap another.
    spellings: dict[tuple[int, int], Counter[tuple[str, str]]] = {}
    firsts = np.flatnonzero(linked)
    pairs, counts = np.unique(
        corpus.form[firsts].astype(np.int64) << 32 | corpus.form[firsts + 1], return_counts=True
    )
    terms = lexicon.term.tolist()
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        first, second = divmod(pair, 1 << 32)
        key = terms[first], terms[second]
        if model.vocab[f"{key[0]}_{key[1]}"] >= _LEAST_COUNT and key[0] != key[1]:
            written = lexicon.forms[first], lexicon.forms[second]
            spellings.setdefault(key, Counter())[written] += count
    ranked = []
    for (first, second), counter in spellings.items():
        if model.score_candidate(str(first), str(second), [])[0] is not None:
            commonest = min(counter, key=lambda written: (-counter[written], written))
            ranked.append((-counter.total(), _entry(commonest)))
    return tuple(sorted({entry for _, entry in sorted(ranked)[:_MOST]}))


def _entry(forms: tuple[str, str]) -> str:
    space = "" if all(script_of(form) == "CJK" for form in forms) else " "
    return space.join(" ".join(fold(word).split()) for word in nominative(forms))
