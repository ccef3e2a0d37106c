"""Write Russian phrases in the nominative, from what stands around their mentions."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.government import contexts
from gistmill.methods.phrases.keys import KeyCounts
from gistmill.methods.phrases.mentions import Mentions, ranks
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.characters import fold
from gistmill.text.corpus import Boundary, Tag, compact, number
from gistmill.text.languages.russian_choice import Attested, Mention, choose_nominative
from gistmill.text.languages.russian_forms import cells
from gistmill.text.languages.russian_persons import reconcile
from gistmill.text.languages.russian_phrases import cases, respell
from gistmill.text.sampling import content_hashes

MOST_MENTIONS = 24  # of a phrase that are read


def count_forms(view: CorpusView) -> KeyCounts | None:
    """Return how many documents hold each Russian word form, as `Attested` spells it."""
    if not view.russian.any():
        return None
    _, used, spellings = _forms_used(view)
    keys = content_hashes(spellings)
    return KeyCounts.of(keys, np.bincount(used, minlength=len(keys)), least=1)


def in_nominative(
    view: CorpusView,
    mentions: Mentions,
    first: Ints,
    stop: Ints,
    forms: KeyCounts | None,
    kept: Iterable[str] = (),
) -> list[str]:
    """Return each entry in the nominative. Its usual spelling lies from `first` to `stop`.

    `forms` is the collection's `count_forms`, and `kept` are the user's terms.
    """
    starts, used, spellings = _forms_used(view)
    counted: list[Counter[Mention]] = [Counter() for _ in range(len(mentions))]
    spans = np.flatnonzero(mentions.stop - mentions.first == (stop - first)[mentions.entry])
    spans = spans[np.argsort(mentions.entry[spans], kind="stable")]
    spans = spans[ranks(mentions.entry[spans], -spans) < MOST_MENTIONS]
    places = mentions.first[spans], mentions.stop[spans]
    common = _is_common(view, mentions, first, forms)
    words = _words(view, *places, common[mentions.entry[spans]])
    read = map(Mention, words, *contexts(view, *places))
    for entry, mention in zip(mentions.entry[spans].tolist(), read, strict=True):
        counted[entry][mention] += 1

    phrases, usual = [], _words(view, first, stop, common)
    listed = {tuple(fold(term).split()) for term in kept}
    for document in np.unique(mentions.document).tolist():
        own = used[starts[document] : starts[document + 1]].tolist()
        attested = Attested({spellings[at] for at in own}, partial(_documents_with, forms), listed)
        entries, choices = range(mentions.starts[document], mentions.starts[document + 1]), []
        for entry in entries:
            alike = {m: n for m, n in counted[entry].items() if len(m.forms) == len(usual[entry])}
            choices.append(choose_nominative(usual[entry], alike, attested))
        for entry, chosen in zip(entries, reconcile(choices), strict=True):
            phrases.append(" ".join(map(respell, usual[entry], chosen)))
    return phrases


def headwords(view: CorpusView, tokens: Ints) -> list[str]:
    """Return the tokens' lemmas. That of a Russian name comes from all its document's mentions."""
    lemmas = [view.corpus.lexicon.lemmas[form] for form in view.corpus.form[tokens].tolist()]
    if len(names := np.flatnonzero(view.russian_names[tokens])):
        entries, row = np.unique(view.word[tokens[names]], return_inverse=True)
        words = view.words.keep(np.bincount(entries, minlength=len(view.words)) > 0)
        first = words.first[words.lead]
        declined = in_nominative(view, words, first, first + 1, None)
        for index, entry in zip(names.tolist(), row.tolist(), strict=True):
            lemmas[index] = fold(declined[entry])
    return lemmas


def _documents_with(table: KeyCounts | None, forms: Iterable[str]) -> int:
    keys = content_hashes(forms)
    return int(table.lookup(keys)["documents"].sum()) if table and len(keys) else 0


def _forms_used(view: CorpusView) -> tuple[Ints, Ints, list[str]]:
    """Return (documents + 1,) offsets into their distinct Russian forms, those, and the words."""
    corpus = view.corpus
    # A capital that opens a sentence speaks for neither spelling.
    telling = _named(view) == view.shaped(Shape.CAPITALISED)
    tokens = np.flatnonzero(view.russian & view.content & telling)
    index, forms = compact(corpus.form[tokens], len(corpus.lexicon.forms))
    written = map(corpus.lexicon.forms.__getitem__, forms)
    spelling, spellings = number(
        fold(w).capitalize() if w[0].isupper() else fold(w) for w in written
    )
    used = np.unique(view.document[tokens] << 32 | spelling[index])
    return np.searchsorted(used >> 32, np.arange(len(corpus) + 1)), used & 0xFFFFFFFF, spellings


def _named(view: CorpusView) -> Bools:
    """Return which tokens have a capital of their own, and not just their sentence's."""
    within = view.corpus.boundary < Boundary.SENTENCE.value
    return view.shaped(Shape.CAPITALISED) & (within | view.russian_names | view.quoted)


def _is_common(view: CorpusView, mentions: Mentions, first: Ints, forms: KeyCounts | None) -> Bools:
    """Return which entries start with a noun that has a capital only to open a sentence."""

    def is_common(form: str) -> bool:
        word = fold(form)
        lower, upper = (_documents_with(forms, [own]) for own in (word, word.capitalize()))
        # With nothing to go by, "Кремль" and "Усик" may be names, and "Деньги" hardly.
        may_be_name = cases(form) & cells("nomn", "masc", "femn", "neut")
        return lower > upper or (lower == upper and not may_be_name)

    capital = view.shaped(Shape.CAPITALISED)
    is_named = mentions.total(_named(view)[mentions.first]) > 0
    common: Bools = view.tagged(Tag.NOUN)[first] & ~is_named
    unsure = np.flatnonzero(common & (mentions.total(capital[mentions.first]) == mentions.count))
    common[unsure] = view.of_forms(is_common, first[unsure])
    return common


def _words(view: CorpusView, first: Ints, stop: Ints, common: Bools) -> list[tuple[str, ...]]:
    """Return each span's words. A `common` one loses its only capital."""
    corpus, field = view.corpus, view.field(first).tolist()
    fields = corpus.texts + corpus.titles
    places = field, corpus.start[first].tolist(), corpus.end[stop - 1].tolist(), common.tolist()
    spans = []
    for index, start, end, is_common in zip(*places, strict=True):
        text = fields[index][start:end]
        if is_common and text[1:].islower():
            text = text.lower()
        spans.append(tuple(text.split()))
    return spans
