"""Raw text to a Corpus: `segment` finds the words, and `stem_words` says what each one is."""

from dataclasses import dataclass
from functools import lru_cache
from operator import call, itemgetter

import numpy as np

from gistmill.arrays import Ints
from gistmill.records import Record
from gistmill.text.compounds import join_compounds
from gistmill.text.corpus import IGNORED, Corpus, Lexicon, compact, number
from gistmill.text.detection import USUAL_CODES, Detection, detect
from gistmill.text.settings import TextSettings
from gistmill.text.tagging import tag_tokens
from gistmill.text.tokens import Tokens, tokenise
from gistmill.text.words import reader


@dataclass(frozen=True)
class Segments(Record, name="Segments"):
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
    entries: dict[str, str]  # the user's spelling of each form that is a listed compound


@dataclass(frozen=True)
class Stems(Record, name="Annotations"):
    """What the words of a batch are."""

    tag: Ints  # (tokens,) uint8 Tag
    lexicon: Lexicon


def analyse(titles: list[str], texts: list[str], settings: TextSettings) -> Corpus:
    """Return documents as tagged, stemmed tokens. A document without a title has "" for one."""
    segments = segment(titles, texts, settings)
    return assemble(titles, texts, segments, stem_words(segments, settings))


def segment(titles: list[str], texts: list[str], settings: TextSettings) -> Segments:
    """Return each document's language, words, offsets and boundaries."""
    fields = [field for document in zip(titles, texts, strict=True) for field in document]
    tokens = tokenise(fields, settings.keep, settings.new_words, group=2)
    entries: dict[str, str] = {}
    if settings.keep or settings.synonyms or settings.stop_words:
        tokens, entries = join_compounds(tokens, settings)
    document_starts = tokens.offsets[::2].copy()
    found = detect(tokens.forms, tokens.form, document_starts, settings.language)
    form, forms, form_languages = _assign_languages(tokens, found)
    lengths = tokens.offsets[1:] - tokens.offsets[:-1]
    origin = tokens.field_starts[:-1].repeat(lengths)
    return Segments(
        languages=found.languages,
        document_starts=document_starts,
        title_lengths=lengths[::2].astype(np.int32),
        form=form,
        boundary=tokens.boundary,
        start=(tokens.start - origin).astype(np.int32),
        end=(tokens.end - origin).astype(np.int32),
        forms=forms,
        form_languages=form_languages,
        entries=entries,
    )


def _assign_languages(tokens: Tokens, found: Detection) -> tuple[Ints, list[str], list[str]]:
    """Return the tokens numbered by (form, language), with the form and language of each number.

    A word belongs to its script's usual language, unless it is in the main script of a document in
    another one.
    """
    scripts = found.form_script
    if set(found.languages).issubset(USUAL_CODES):
        return tokens.form, tokens.forms, [USUAL_CODES[script] for script in scripts.tolist()]
    language, codes = number([*USUAL_CODES, *found.languages])
    lengths = np.diff(tokens.offsets[::2])
    own, script = language[len(USUAL_CODES) :].repeat(lengths), scripts[tokens.form]
    is_own = (own >= len(USUAL_CODES)) & (script == found.document_script.repeat(lengths))
    keys = np.where(is_own, own, script).astype(np.int64) * len(tokens.forms) + tokens.form
    form, used = compact(keys, len(codes) * len(tokens.forms))
    pairs = [divmod(key, len(tokens.forms)) for key in used]
    return form, [tokens.forms[index] for _, index in pairs], [codes[code] for code, _ in pairs]


def stem_words(segments: Segments, settings: TextSettings) -> Stems:
    """Return each distinct word's lemma and term, and each token's tag."""
    readers = {code: reader(code, settings) for code in set(segments.form_languages)}
    spellings = map(segments.entries.get, segments.forms, segments.forms)
    words = list(map(call, map(readers.__getitem__, segments.form_languages), spellings))
    lemmas, stems, roles, stop = (map(itemgetter(part), words) for part in range(4))
    term, terms = number(stems)
    substitutes = None
    if settings.stop_words or settings.synonyms:
        listed = {code: _substitutes(code, settings) for code in readers}
        substitutes = [
            listed[code].get((stem, is_stop), "")
            for code, (_, stem, _, is_stop) in zip(segments.form_languages, words, strict=True)
        ]
    lexicon = Lexicon(
        segments.forms, list(lemmas), term, np.fromiter(stop, bool), terms, substitutes
    )
    tag = tag_tokens(np.fromiter(roles, np.uint8), segments.form, segments.boundary)
    return Stems(tag, lexicon)


@lru_cache(32)
def _substitutes(code: str, settings: TextSettings) -> dict[tuple[str, bool], str]:
    """Return what replaces a language's listed words, by term and whether it is a stop word."""
    read = reader(code, settings)
    synonyms = {(read(own)[1], False): group[0] for group in settings.synonyms for own in group}
    return synonyms | {(read(own)[1], True): IGNORED for own in settings.stop_words}


def assemble(titles: list[str], texts: list[str], segments: Segments, stemmed: Stems) -> Corpus:
    """Put the texts and the results of both steps together."""
    return Corpus(
        titles=titles,
        texts=texts,
        languages=segments.languages,
        document_starts=segments.document_starts,
        title_lengths=segments.title_lengths,
        form=segments.form,
        tag=stemmed.tag,
        boundary=segments.boundary,
        start=segments.start,
        end=segments.end,
        lexicon=stemmed.lexicon,
    )
