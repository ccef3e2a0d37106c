"""PhraseExtractor against YAKE on one core, and the pipeline's two phrase steps."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import yake

from benchmarks.harness import Timing, load, seconds, texts_of
from gistmill import PhraseExtractor
from gistmill.methods.phrases.chains import build_chains
from gistmill.methods.phrases.ranking import rank_phrases
from gistmill.methods.phrases.settings import PhraseSettings
from gistmill.methods.topics.inference import fold_in
from gistmill.text.analysis import analyse
from gistmill.text.settings import TextSettings

# The corpus, what it is, its language, and how many texts YAKE gets: it takes each by itself.
INPUTS = [
    ("duc2001", "news", "en", 100),
    ("semeval2010", "full papers", "en", 16),
    ("inspec", "abstracts", "en", 400),
    ("ru_ng", "Russian news", "ru", 50),
]
MOST_TEXTS = {"ru_ng": 500}


def timings(data: Path) -> Iterator[Timing]:
    for name, kind, language, peer_texts in INPUTS:
        texts = texts_of(load(data, name))[: MOST_TEXTS.get(name)]
        yield from against_yake(texts, kind, language, peer_texts)
    abstracts = texts_of(load(data, "csl"))
    PhraseExtractor().fit_transform(abstracts[:5])
    taken = cpu(lambda: PhraseExtractor().fit_transform(abstracts))
    yield Timing("PhraseExtractor.fit_transform", f"{len(abstracts):,} Chinese abstracts", taken)
    yield from long_documents(" ".join(texts_of(load(data, "semeval2010"))).split(" "))
    yield newsgroups(texts_of(load(data, "newsgroups")))


def cpu(work: Callable[[], object]) -> float:
    return seconds(work, clock=time.process_time)


def against_yake(texts: list[str], kind: str, language: str, peer_texts: int) -> Iterator[Timing]:
    peer, some = yake.KeywordExtractor(lan=language, top=15), texts[:: len(texts) // peer_texts]
    peer_seconds = cpu(lambda: [peer.extract_keywords(text) for text in some])
    peer_seconds *= sum(map(len, texts)) / sum(map(len, some))
    note = f"CPU time; YAKE's is scaled from {len(some)} of the texts"
    extractor, label = PhraseExtractor(), f"{len(texts):,} {kind}"
    extractor.fit_transform(texts[:5])
    for method in (extractor.fit_transform, extractor.transform):
        taken = cpu(lambda method=method: method(texts))
        yield Timing(f"PhraseExtractor.{method.__name__}", label, taken, "YAKE", peer_seconds, note)


def long_documents(words: list[str]) -> Iterator[Timing]:
    for length in (100_000, 1_000_000):
        text = " ".join(words[:length])
        taken = cpu(lambda text=text: PhraseExtractor().fit_transform([text]))
        yield Timing("PhraseExtractor.fit_transform", f"one text of {length:,} words", taken)


def newsgroups(texts: list[str]) -> Timing:
    fitted, settings, taken = PhraseExtractor().fit(texts[::6]), PhraseSettings(), 0.0
    topics = fitted.topics_
    for rows in np.array_split(np.arange(len(texts)), 10):
        corpus = analyse([""] * len(rows), [texts[row] for row in rows], TextSettings())
        mixtures = fold_in(topics, corpus)
        start = time.process_time()
        chains = build_chains(corpus, topics, mixtures, settings)
        rank_phrases(corpus, chains, topics, mixtures, fitted.model_, settings)
        taken += time.process_time() - start
    return Timing(
        "Chains and phrase ranking", f"{len(texts):,} newsgroup posts", taken, note="CPU time"
    )
