"""Raw text to stemmed, tagged token arrays, beside the usual tool for each language."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import jieba.posseg
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import Timing, load, seconds, texts_of
from gistmill.text import detection, words
from gistmill.text.analysis import analyse
from gistmill.text.languages import russian
from gistmill.text.settings import TextSettings

SETTINGS = TextSettings()


def ours(texts: list[str]) -> object:
    return analyse([""] * len(texts), texts, SETTINGS)


def count_vectorizer(texts: list[str]) -> object:
    return CountVectorizer().fit_transform(texts)


def jieba_tagger(texts: list[str]) -> object:
    return [jieba.posseg.lcut(text) for text in texts]


def pymorphy(texts: list[str]) -> object:
    distinct = {word for text in texts for word in re.findall(r"\w+", text.lower())}
    return [russian.analyser().parse(word)[0].normal_form for word in distinct]


def forget_words() -> None:
    for cached in (words.reader, words.plain_reader, detection._clue):
        cached.cache_clear()


def compare(
    name: str, texts: list[str], peer_name: str, peer: Callable[[list[str]], object]
) -> Timing:
    """Time a batch whose words are all new to the process, as a worker's first batch is."""
    peer(texts[:1])
    ours(texts)
    again = seconds(partial(ours, texts))
    forget_words()
    first = seconds(partial(ours, texts))
    note = f"{again:.3g} s once its words are remembered"
    return Timing("Text analysis", name, first, peer_name, seconds(partial(peer, texts)), note)


def timings(data: Path) -> Iterator[Timing]:
    jieba.setLogLevel(logging.ERROR)
    posts, news = texts_of(load(data, "newsgroups")), texts_of(load(data, "reuters"))
    english = {
        "newsgroups": posts,
        "reuters": news,
        "100 news texts": news[:100],
        "50,000 texts of one line": "\n".join(posts).splitlines()[:50_000],
        "one text of a million words": [" ".join(" ".join(news).split()[:1_000_000])],
    }
    for name, texts in english.items():
        yield compare(name, texts, "CountVectorizer", count_vectorizer)
    chinese = texts_of(load(data, "qqnews"))[::14]
    yield compare("500 of qqnews", chinese, "jieba.posseg", jieba_tagger)
    russian_news = texts_of(load(data, "newsru"))[::3]
    yield compare("a third of newsru", russian_news, "pymorphy3 on distinct words", pymorphy)
