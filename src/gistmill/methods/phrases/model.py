"""What a collection says about its words and phrases."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from gistmill.arrays import Floats, Ints
from gistmill.methods.phrases.boilerplate import Boilerplate, find_boilerplate
from gistmill.methods.phrases.candidates import Candidates, find_candidates
from gistmill.methods.phrases.chinese_verbs import count_uses
from gistmill.methods.phrases.declension import count_forms
from gistmill.methods.phrases.genre import usual_style
from gistmill.methods.phrases.keys import KeyCounts, digests
from gistmill.methods.phrases.mentions import Mentions
from gistmill.methods.phrases.view import CorpusView
from gistmill.records import Record
from gistmill.spaces.vocabulary import Vocabulary
from gistmill.text.analysis import analyse
from gistmill.text.corpus import Corpus
from gistmill.text.settings import TextSettings

MOST_TOKENS = 2_500_000  # of the sample that are read


@dataclass(frozen=True)
class PhraseModel(Record, name="PhraseModel", renamed={"passages": "boilerplate"}):
    """Counts over a collection, without the terms and phrases that only one document holds."""

    text_settings: TextSettings
    documents: int  # in the collection
    vocabulary: KeyCounts  # of the collection: documents
    sampled: Ints  # (sample,) sorted hashes of the sample's distinct documents
    languages: dict[str, int]  # how many of those are in each language
    boilerplate: Boilerplate
    words: KeyCounts  # of the sample: the columns of `word_usage`
    phrases: KeyCounts  # of the sample: the columns of `phrase_usage`
    forms: KeyCounts | None = None  # of the sample: documents with each Russian word form
    russian_style: Floats | None = None  # (2,) of the sample's Russian documents
    chinese_uses: KeyCounts | None = None  # of the sample: mentions as a verb and as a noun


def fit_phrase_model(
    sample: Corpus, vocabulary: Vocabulary, text_settings: TextSettings
) -> PhraseModel:
    """Count the words, phrases and boilerplate of a sample. Both presets use the same."""
    view = CorpusView(sample.take(sample.sample_rows(MOST_TOKENS)))
    boilerplate = find_boilerplate(view)
    candidates = find_candidates(view, boilerplate)
    return PhraseModel(
        text_settings=text_settings,
        documents=vocabulary.documents,
        vocabulary=KeyCounts.of(digests(vocabulary.terms)[:, 0], vocabulary.document_frequency, 2),
        sampled=view.corpus.hashes,
        languages=dict(sorted(Counter(view.corpus.languages).items())),
        boilerplate=boilerplate,
        words=KeyCounts.of(view.words.key, least=2, **word_usage(candidates)),
        phrases=KeyCounts.of(candidates.mentions.key, least=2, **phrase_usage(candidates)),
        forms=count_forms(view),
        russian_style=usual_style(view),
        chinese_uses=count_uses(candidates),
    )


def phrase_keys(phrases: list[str], model: PhraseModel) -> Ints:
    """Return (2, phrases) the keys that phrases have as given and as names, which can differ."""
    texts = phrases + [phrase.title() for phrase in phrases]
    corpus = analyse([""] * len(texts), texts, model.text_settings)
    starts = corpus.document_starts
    return CorpusView(corpus).keys(starts[:-1], starts[1:]).reshape(2, -1)


def phrase_usage(candidates: Candidates) -> dict[str, Ints]:
    """Return what each candidate adds to the sample's counts."""
    mentions = candidates.mentions
    return _usage(candidates.view, mentions) | {"whole": mentions.total(candidates.whole)}


def word_usage(candidates: Candidates) -> dict[str, Ints]:
    """Return what each of the documents' words adds to the sample's counts."""
    words = candidates.view.words
    starts, ends = candidates.grammar.edges()
    edges = {"starts": words.total(starts[words.first]), "ends": words.total(ends[words.first])}
    return _usage(candidates.view, words) | edges


def _usage(view: CorpusView, mentions: Mentions) -> dict[str, Ints]:
    first = mentions.first[mentions.lead]
    return {
        "documents": np.ones(len(mentions), np.int32),
        "mentions": mentions.count,
        "repeats": (mentions.count > 1).astype(np.int32),
        "headings": view.in_heading[first].astype(np.int32),
    }
