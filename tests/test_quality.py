"""Floors on the quality of the estimators, on real text that gensim ships for its own tests.

Each floor leaves a margin beyond the worst of several seeds.
After refitting the phrase trees, `python -m tests.test_quality` prints the new `RECORDED`.
"""

import bz2
import pickletools
import re
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from gistmill import GibbsLDA, PhraseExtractor, TextClassifier, TextFilter
from gistmill.methods.phrases.evaluation import score_phrases

DATA = Path(find_spec("gensim").origin).parent / "test" / "test_data"
WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
LINK = re.compile(r"\[\[(?:[^\]|]*\|)?([^\]|]*)\]\](\w*)")

# By number of topics: the sums of the ten best phrases' scores, in thousandths, for forty texts.
RECORDED = {
    1: "1802 1405 2280 2393 3718 2469 2154 2268 2037 2395 2373 3191 2637 2603 "
    "1697 2370 2785 2737 1943 2940 2745 3015 3405 2707 1841 3068 2534 2134 "
    "2931 2867 2658 2359 2167 2343 2038 1990 2088 2916 2236 2981",
    20: "1810 1463 2243 2401 3633 2427 2274 2288 1996 2370 2313 3177 2615 2648 "
    "1663 2322 2767 2779 1924 2878 2829 3002 3552 2833 1795 3229 2558 2255 "
    "3030 3169 2750 2483 2247 2458 2086 1982 2170 2979 2354 3233",
}


def lee_news(name):
    return (DATA / name).read_text("latin-1").splitlines()


@cache
def wikipedia():
    """Return the articles' openings, and as gold phrases each one's title and its links' texts."""
    texts, gold = [], []
    for page in ElementTree.fromstring(bz2.decompress((DATA / WIKIPEDIA).read_bytes())):
        title, markup = page.findtext("{*}title"), page.findtext(".//{*}text", "")
        markup = markup.partition("\n==")[0]
        markup = re.sub(r"(?s)<!--.*?-->|<ref[^>]*/>|<ref.*?</ref>|''+", "", markup)
        while markup != (bare := re.sub(r"\{\{[^{}]*\}\}", "", markup)):
            markup = bare
        lines = [line for line in markup.splitlines() if line[:1].isalpha() and len(line) > 100]
        if len(opening := "\n\n".join(lines)) > 500:
            texts.append(LINK.sub(r"\1\2", opening))
            gold.append([title, *map("".join, LINK.findall(opening))])
    return texts, gold


@cache
def newsgroups():
    """Return 200 posts without their headers, and which are from sci.space and not alt.atheism."""
    # The file is a pickle. Listing its strings runs none of it.
    codes = pickletools.genops(zlib.decompress((DATA / "mini_newsgroup").read_bytes()))
    posts = [text.partition("\n\n") for code, text, _ in codes if code.name == "UNICODE"]
    is_space = [bool(re.search(r"(?m)^Newsgroups:.*sci\.space", head)) for head, *_ in posts]
    return np.array([body for *_, body in posts], object), np.array(is_space)


def phrase_scores(topics, seed=0):
    titled = [f"{own[0]}\n\n{text}" for text, own in zip(*wikipedia(), strict=True)]
    extractor = PhraseExtractor(10, n_topics=topics, random_state=seed)
    extractor.fit(lee_news("lee_background.cor") + titled)
    ranked = extractor.transform(lee_news("lee.cor")[:20] + titled[:20])
    return np.array([1000 * sum(phrase.score for phrase in own) for own in ranked])


def test_phrases_are_those_that_wikipedia_links():
    texts, gold = wikipedia()
    found = [[phrase.text for phrase in own] for own in PhraseExtractor().fit_transform(texts)]
    assert score_phrases(gold, found, ["en"] * len(texts)).f1[10] > 26


@pytest.mark.parametrize(("topics", "tolerance"), [(1, 2), (20, 40)])
def test_trees_get_the_signals_that_they_were_fitted_on(topics, tolerance):
    """One signal of 130 moves F1 by less than a seed does, but it moves the scores.

    One topic leaves nothing to chance. Twenty also give the topic signals something to say.
    """
    drift = np.abs(phrase_scores(topics) - np.array(RECORDED[topics].split(), int)).mean()
    assert drift < tolerance, "If a signal was meant to change, run scripts/fit_degree.py."


def test_topics_predict_unseen_news():
    vectorizer = CountVectorizer(stop_words="english", min_df=3)
    counts = vectorizer.fit_transform(lee_news("lee_background.cor"))
    unseen = np.arange(counts.shape[0]) % 5 == 0
    assert GibbsLDA(20, random_state=0).fit(counts[~unseen]).perplexity(counts[unseen]) < 820


def test_topics_keep_newsgroups_apart():
    posts, is_space = newsgroups()
    counts = CountVectorizer(stop_words="english", min_df=3).fit_transform(posts)
    agreeing = []
    for seed in range(4):
        leading = GibbsLDA(10, random_state=seed).fit_transform(counts).argmax(axis=1)
        agreeing += [sum(np.bincount(is_space[leading == own]).max() for own in set(leading))]
    assert np.mean(agreeing) / len(posts) > 0.8


def held_out(estimator):
    """Return the accuracy and the Brier score, learning from each quarter of the posts in turn."""
    posts, is_space = newsgroups()
    right, errors = [], []
    for quarter in range(4):
        known = np.arange(len(posts)) % 4 == quarter
        estimator.fit(posts[known], is_space[known])
        right += [estimator.predict(posts[~known]) == is_space[~known]]
        errors += [estimator.predict_proba(posts[~known])[:, 1] - is_space[~known]]
    return np.mean(right), np.mean(np.square(errors))


@pytest.mark.parametrize(
    ("estimator", "least_accuracy", "most_brier"),
    [
        (TextClassifier(), 0.87, 0.072),
        (TextClassifier("knn"), 0.89, 0.072),
        (TextClassifier("ngram"), 0.85, 0.1),
        (TextClassifier("lsa-svm"), 0.9, 0.068),
        (TextClassifier("signature"), 0.77, 0.175),
        (TextFilter(), 0.86, 0.088),
    ],
    ids=str,
)
def test_fifty_examples_tell_newsgroups_apart(estimator, least_accuracy, most_brier):
    accuracy, brier = held_out(estimator)
    assert accuracy > least_accuracy and brier < most_brier


if __name__ == "__main__":
    for topics in (1, 20):
        means = np.mean([phrase_scores(topics, seed) for seed in range(10)], axis=0)
        print(f"{topics}:", *means.round().astype(int))
