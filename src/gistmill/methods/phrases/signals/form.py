"""What a phrase is made of, how ordinary its words are, and what stands beside it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools, Floats, Ints
from gistmill.methods.phrases.candidates import Candidates, Signals
from gistmill.methods.phrases.genre import genres
from gistmill.methods.phrases.model import PhraseModel
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.methods.phrases.wordnet import UNKNOWN, wordnet
from gistmill.text.corpus import Boundary, Tag
from gistmill.text.ideographs import simplify

NO_DICTIONARY = -5  # in place of the general uses of a word


def form_signals(candidates: Candidates, model: PhraseModel) -> Signals:
    yield from _make_up(candidates, model)
    yield from _spelling(candidates)
    yield from _dictionary(candidates)
    yield from _neighbours(candidates)


def _make_up(candidates: Candidates, model: PhraseModel) -> Signals:
    view, first, last = candidates.view, candidates.first, candidates.stop - 1
    words, document = view.words, candidates.mentions.document
    yield "words", candidates.size
    yield "stop_words", candidates.stop - first - candidates.size
    yield "has_acronym", candidates.defined
    yield "chinese", view.shaped(Shape.CHINESE)[last]
    yield "first_tag", view.corpus.tag[first]
    for tag in (Tag.NOUN, Tag.PROPER, Tag.VERB):
        tagged = words.share(view.tagged(tag)[words.first])
        yield tag.name.lower(), candidates.summarise(tagged).mean

    names = np.bincount(view.document[view.tagged(Tag.PROPER)], minlength=len(view.corpus))
    yield "document_names", (names / (view.lengths + 100))[document]
    yield "russian", genres(view, model.russian_style)[document]


def _spelling(candidates: Candidates) -> Signals:
    mentions, view = candidates.mentions, candidates.view
    corpus, words, lead = view.corpus, view.words, view.word_tokens
    # A Chinese character says about as much as three letters.
    width = (corpus.end - corpus.start)[lead] * np.where(view.shaped(Shape.CHINESE)[lead], 3, 1)
    letters = candidates.summarise(width)
    yield "letters", letters.total
    yield from letters.named("letters", "last", "least", "most", "mean")
    for shape in (Shape.ACRONYM, Shape.HYPHENATED, Shape.CODED):
        yield shape.name.lower(), candidates.summarise(view.shaped(shape)[lead]).mean

    capital = view.shaped(Shape.CAPITALISED)
    telling = ((corpus.boundary < Boundary.SENTENCE.value) & ~view.in_heading)[words.first]
    capitals = (words.total(capital[words.first] & telling) + 0.1) / (words.total(telling) + 0.3)
    yield "capitals", candidates.summarise(capitals).mean
    yield "capitalised", mentions.share(capital[mentions.first] & capital[mentions.stop - 1])
    lemmas = pa.array(corpus.lexicon.lemmas, pa.large_string())
    inflected = pc.not_equal(pc.utf8_lower(view.forms), lemmas).to_numpy(zero_copy_only=False)
    yield "inflected", mentions.share(inflected[corpus.form[mentions.stop - 1]])


def _dictionary(candidates: Candidates) -> Signals:
    mentions, view, table = candidates.mentions, candidates.view, wordnet()
    rows = table.rows(view.corpus.lexicon.lemmas)
    covered = _in_languages(view, "en", "zh")[view.words.document]
    uses = np.where(covered, _general_uses(view, rows)[view.word_forms], NO_DICTIONARY)
    rows = np.where(covered, rows[view.word_forms], UNKNOWN)
    yield from candidates.summarise(uses).named("uses", "first", "last", "least", "most", "mean")
    following = np.append(uses, np.inf)[candidates.beside[1]]
    yield "uses_next", mentions.highest(following)
    senses = candidates.summarise(table.senses[rows])
    yield from senses.named("senses", "first", "last", "least", "most", "mean")
    concreteness = candidates.summarise(table.concreteness[rows])
    yield from concreteness.named("concreteness", "first", "last")


def _general_uses(view: CorpusView, rows: Ints) -> Floats:
    """Return (forms,) the log of each word's count in WordNet's or jieba's texts, or else -1."""
    uses = np.where(rows == UNKNOWN, -1, np.log1p(wordnet().uses[rows].astype(np.float32)))
    chinese = np.unique(view.corpus.form[view.shaped(Shape.CHINESE)]).tolist()
    if chinese:
        import rjieba

        counts = [rjieba.suggest_freq(simplify(view.corpus.lexicon.forms[f])) for f in chinese]
        uses[chinese] = np.log(np.array(counts) / 20)  # brings the two to one scale
    return uses


def _neighbours(candidates: Candidates) -> Signals:
    """Yield the shares of mentions that come after, or before, some kinds of word."""
    mentions, view = candidates.mentions, candidates.view
    adjacent = np.append(view.corpus.boundary == Boundary.NONE.value, False)
    tags = np.append(view.corpus.tag, np.uint8(0))
    previous = np.where(adjacent[mentions.first], tags[mentions.first - 1], len(Tag))
    following = np.where(adjacent[mentions.stop], tags[mentions.stop], len(Tag))
    for tag in (Tag.NOUN, Tag.VERB, Tag.PREPOSITION, Tag.DETERMINER):
        yield f"after_{tag.name.lower()}", mentions.share(previous == tag.value)
    for tag in (Tag.NOUN, Tag.VERB):
        yield f"before_{tag.name.lower()}", mentions.share(following == tag.value)
    yield "before_punctuation", mentions.share(following == len(Tag))
    yield (
        "after_of",
        mentions.share(view.among(["of", "的"])[mentions.first - 1] & adjacent[mentions.first]),
    )


def _in_languages(view: CorpusView, *codes: str) -> Bools:
    return np.array([code in codes for code in view.corpus.languages], bool)
