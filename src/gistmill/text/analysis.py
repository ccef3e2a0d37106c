"""Raw text to a Corpus: `segment` finds the words, and `annotate` says what each one is."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gistmill.arrays import Ints
from gistmill.records import Record
from gistmill.text.characters import script_of
from gistmill.text.corpus import Corpus, Lexicon, compact, number
from gistmill.text.detection import detect, main_script, sample
from gistmill.text.languages.registry import USUAL, UNDETERMINED, language_named
from gistmill.text.settings import TextSettings
from gistmill.text.tagging import tag_tokens
from gistmill.text.tokens import Tokens, tokenise


@dataclass(frozen=True)
class Segments(Record):
    """Where the words of a batch are. The fields that a Corpus has too mean the same here."""

    languages: list[str]  # (documents,)
    document_starts: Ints  # (documents + 1,) int64
    title_lengths: Ints  # (documents,) int32
    form: Ints  # (tokens,) int32
    boundary: Ints  # (tokens,) uint8
    start: Ints  # (tokens,) int32
    end: Ints  # (tokens,) int32
    forms: list[str]  # (forms,)
    form_languages: list[str]  # (forms,) whose rules read the word: "en" for "Linux" in Russian


@dataclass(frozen=True)
class Annotations(Record):
    """What the words of a batch are."""

    tag: Ints  # (tokens,) uint8 Tag
    lexicon: Lexicon


def analyse(titles: list[str], texts: list[str], settings: TextSettings) -> Corpus:
    """Return documents as tagged, stemmed tokens. A document without a title has "" for one."""
    segments = segment(titles, texts, settings)
    return assemble(titles, texts, segments, annotate(segments, settings))


def segment(titles: list[str], texts: list[str], settings: TextSettings) -> Segments:
    """Return each document's language, words, offsets and boundaries."""
    fields = [field for document in zip(titles, texts, strict=True) for field in document]
    tokens = tokenise(fields, settings.keep)
    document_starts = tokens.offsets[::2].copy()
    documents = [tokens.form[start:end] for start, end in pairwise(document_starts.tolist())]
    languages = [
        detect(tokens.forms, document) if settings.language == "auto" else settings.language
        for document in documents
    ]
    form, forms, form_languages = _assign_languages(tokens, documents, languages)
    lengths = np.diff(tokens.offsets)
    origin = np.repeat(tokens.field_starts[:-1], lengths)
    return Segments(
        languages=languages,
        document_starts=document_starts,
        title_lengths=lengths[::2].astype(np.int32),
        form=form,
        boundary=tokens.boundary,
        start=(tokens.start - origin).astype(np.int32),
        end=(tokens.end - origin).astype(np.int32),
        forms=forms,
        form_languages=form_languages,
    )


def _assign_languages(
    tokens: Tokens, documents: list[Ints], languages: list[str]
) -> tuple[Ints, list[str], list[str]]:
    """Return the tokens numbered by (form, language), with the form and language of each number.

    A word belongs to its script's usual language, unless it is in the main script of a document in
    another one. `documents` are views of `tokens.form`, which is renumbered in place.
    """
    scripts = [script_of(form) for form in tokens.forms]
    usual = [USUAL.get(script, UNDETERMINED) for script in scripts]
    added: dict[tuple[int, str], int] = {}
    for document, code in zip(documents, languages, strict=True):
        if code == UNDETERMINED or code in USUAL.values():
            continue
        script = main_script(sample(tokens.forms, document))
        document[:] = [
            added.setdefault((index, code), len(scripts) + len(added))
            if scripts[index] == script
            else index
            for index in document.tolist()
        ]
    if not added:
        return tokens.form, tokens.forms, usual
    forms = tokens.forms + [tokens.forms[index] for index, _ in added]
    codes = usual + [code for _, code in added]
    form, used = compact(tokens.form, len(forms))
    return form, [forms[index] for index in used], [codes[index] for index in used]


def annotate(segments: Segments, settings: TextSettings) -> Annotations:
    """Return each distinct word's lemma and term, and each token's tag."""
    languages = {code: language_named(code) for code in sorted(set(segments.form_languages))}
    words = [
        languages[code].read(form, settings.terms)
        for form, code in zip(segments.forms, segments.form_languages, strict=True)
    ]
    term, terms = number([word.term for word in words])
    stop = np.array([word.stop for word in words], bool)
    lexicon = Lexicon(segments.forms, [word.lemma for word in words], term, stop, terms)
    return Annotations(tag_tokens(words, segments.form, segments.boundary), lexicon)


def assemble(
    titles: list[str], texts: list[str], segments: Segments, annotations: Annotations
) -> Corpus:
    """Put the texts and the results of both steps together."""
    return Corpus(
        titles=titles,
        texts=texts,
        languages=segments.languages,
        document_starts=segments.document_starts,
        title_lengths=segments.title_lengths,
        form=segments.form,
        tag=annotations.tag,
        boundary=segments.boundary,
        start=segments.start,
        end=segments.end,
        lexicon=annotations.lexicon,
    )
