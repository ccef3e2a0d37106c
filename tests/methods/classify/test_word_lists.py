"""Methods that read characters follow the user's stop words and synonyms."""

import numpy as np
import pytest

from gistmill.methods.classify.classifier import explain, predict
from gistmill.methods.classify.examples import make_examples
from gistmill.methods.classify.filters import explain_match, train_filters
from gistmill.methods.classify.settings import ClassifySettings, FilterSettings
from gistmill.methods.classify.training import train
from gistmill.records import from_parquet, to_parquet
from gistmill.spaces.gram_space import token_spans, untokenised, whole_texts
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings
from tests.methods.classify.topical import QUICK, each, labels_in, probabilities, write

# A word about sport and an unseen synonym; a word to ignore. Texts have the second in other forms.
LISTED = {
    "en": ("referee, umpire", "Umpires", "bulletin", "BULLETINS"),
    "ru": ("судья, арбитр", "арбитрами", "сводка", "Сводками"),
    "zh": ("裁判, 仲裁员", "仲裁员", "简讯", "简讯"),
}


def read(texts, settings):
    return analyse([""] * len(texts), texts, settings)


@pytest.fixture(params=LISTED)
def case(request):
    """Examples in which the word to ignore gives away every text about food."""
    group, synonym, stop_word, ignored = LISTED[request.param]
    settings = TextSettings(synonyms=[group], stop_words=[stop_word])
    texts = write(each(12), language=request.param)
    titles = [ignored if own == ["food"] else "" for own in each(12)]
    corpus = analyse(titles, texts, settings)
    examples = make_examples(corpus, [""] * 36, each(12), [[]] * 36, 0)
    return examples, settings, group.partition(",")[0], synonym, ignored


@pytest.mark.parametrize("method", ["auto", "ngram", "lsa-svm"])
def test_a_classifier_reads_synonyms_alike_and_ignores_stop_words(case, method):
    examples, settings, word, synonym, ignored = case
    classifier = train(method, examples, ClassifySettings(), QUICK, 0)
    corpus = read([word, synonym, f"{ignored} {synonym}", ignored], settings)
    assert labels_in(predict(classifier, corpus)) == [["sport"]] * 3 + [[]]
    assert len(np.unique(probabilities(classifier, corpus)[:3], axis=0)) == 1
    reasons = explain(classifier, corpus.take([2]), "sport")
    assert [own.text for own in reasons] in ([synonym.lower()], [word])


def test_a_filter_reads_synonyms_alike_and_ignores_stop_words(case):
    examples, settings, word, synonym, ignored = case
    filters = train_filters(examples, read([], settings), FilterSettings(labels=["sport"]), 0)
    corpus = read([word, synonym, f"{ignored} {synonym}", ignored, ""], settings)
    logits = filters.selector.logits(corpus)[:, 0]
    assert logits[0] == logits[1] == logits[2] > logits[3] == logits[4]
    assert [own.text for own in explain_match(filters, corpus.take([2]), "sport")] == [
        synonym.lower()
    ]


def test_only_listed_words_are_replaced_and_tokens_keep_their_places():
    settings = TextSettings(
        synonyms=["car, motor vehicle, 汽车", "America, US"], stop_words=["press release", "acme"]
    )
    titles, texts = (
        ["Acme Press Releases"],
        ["The motor vehicles of 2 US firms tell us: BMW汽车."],
    )
    corpus = analyse(titles, texts, settings)
    (text,) = whole_texts(corpus)
    expected = "The car of 2 America firms tell us: BMW car ."
    assert " ".join(text.split()) == expected
    tokens = [text[start:end].strip() for start, end in zip(*token_spans(corpus), strict=True)]
    assert tokens == ["", "", *expected.replace(":", "").split()[:-1]]


def test_substitutes_survive_taking_joining_and_storing():
    settings = TextSettings(synonyms=["car, automobile"], stop_words=["acme"])
    parts = [read(texts, settings) for texts in (["Acme sells", ""], [], ["an automobile", "cats"])]
    corpus = from_parquet(to_parquet(Corpus.concat(parts).take([2, 1, 0, 3])), Corpus)
    assert [own.split() for own in whole_texts(corpus)] == [["an", "car"], [], ["sells"], ["cats"]]


def test_without_lists_tokens_change_nothing():
    titles, texts = ["The Title", ""], ["It is the 2nd text.", "这是文本"]
    assert whole_texts(analyse(titles, texts, TextSettings())) == whole_texts(
        untokenised(titles, texts)
    )
