from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from gistmill.records import from_parquet, to_parquet
from gistmill.spaces.tfidf import idf
from gistmill.spaces.vocabulary import Vocabulary, positions
from gistmill.text.analysis import Segments, Stems, analyse, assemble, segment, stem_words
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

TEXTS = [
    "Solar panels and more solar studies.",
    "",
    "the of",
    "One study of panels; two studies of wind.",
    "Нейронных сетей много, и сеть растёт.",
    "机器学习需要数据。",
    "Die Pflanzen sind nicht mehr grün.",
]


def test_steps_stored_apart_give_the_same_corpus(documents):
    settings, titles = TextSettings(keep=["solar panel"]), ["Solar panels"] * len(TEXTS)
    segments = from_parquet(to_parquet(segment(titles, TEXTS, settings)), Segments)
    stems = from_parquet(to_parquet(stem_words(segments, settings)), Stems)
    stored = from_parquet(to_parquet(assemble(titles, TEXTS, segments, stems)), Corpus)
    assert documents(stored) == documents(analyse(titles, TEXTS, settings))


@pytest.mark.parametrize("rows", [[], [1], [6, 0, 0, 4]])
def test_take_equals_analysing_those_documents(corpus_of, documents, rows):
    taken, direct = corpus_of(TEXTS).take(np.array(rows)), corpus_of([TEXTS[row] for row in rows])
    assert documents(taken) == documents(direct)
    assert sorted(taken.lexicon.terms) == sorted(direct.lexicon.terms)


def test_concat_equals_analysing_everything(corpus_of, documents):
    whole = Corpus.concat([corpus_of(TEXTS[:3]), corpus_of([]), corpus_of(TEXTS[3:])])
    assert documents(whole) == documents(corpus_of(TEXTS))
    assert len(Corpus.concat([])) == 0


def test_counts_leave_out_stop_words(corpus_of, documents):
    corpus = corpus_of(TEXTS)
    for row, tokens in zip(corpus.counts().toarray(), documents(corpus), strict=True):
        counted = Counter(dict(zip(corpus.lexicon.terms, row, strict=True)))
        assert counted == Counter(token.term for token in tokens if not token.stop)


def test_vocabulary_counts_and_shows_terms(corpus_of):
    vocabulary = Vocabulary.of(corpus_of(TEXTS))
    at = vocabulary.lookup(["studi", "сеть", "the"])
    assert at[2] == -1
    assert [vocabulary.words[index] for index in at[:2]] == ["studies", "сеть"]
    assert vocabulary.document_frequency[at[:2]].tolist() == [2, 1]
    assert vocabulary.frequency[at[:2]].tolist() == [3, 2]


@pytest.mark.parametrize("cut", range(len(TEXTS)))
def test_merged_vocabulary_is_the_same_for_any_split_and_order(corpus_of, cut):
    parts = [Vocabulary.of(corpus_of(texts)) for texts in (TEXTS[cut:], TEXTS[:cut])]
    assert to_parquet(Vocabulary.merge(parts)) == to_parquet(Vocabulary.of(corpus_of(TEXTS)))


def test_idf_matches_scikit_learn(corpus_of):
    corpus = corpus_of(TEXTS)
    vocabulary = Vocabulary.of(corpus)
    expected = TfidfTransformer().fit(vocabulary.counts(corpus)).idf_
    np.testing.assert_allclose(idf(vocabulary.documents, vocabulary.document_frequency), expected)


def test_reduced_vocabulary_counts_only_its_terms(corpus_of):
    vocabulary = Vocabulary.of(corpus_of(TEXTS))
    common = vocabulary.keep(vocabulary.document_frequency > 1)
    assert common.terms == ["panel", "studi"]
    assert common.counts(corpus_of(["a new study of studies"])).toarray().tolist() == [[0, 2]]


def test_empty_vocabulary_works(corpus_of):
    vocabulary = Vocabulary.merge([])
    assert vocabulary.counts(corpus_of(TEXTS)).shape == (len(TEXTS), 0)


def test_positions_mark_unknown_terms():
    assert positions(["b", "z", "a"], ["a", "b"]).tolist() == [1, -1, 0]
