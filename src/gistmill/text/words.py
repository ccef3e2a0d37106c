"""Read distinct words, by their language's rules and the user's word lists."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import chain

from gistmill.text.characters import fold
from gistmill.text.corpus import Tag
from gistmill.text.detection import usual_language
from gistmill.text.ideographs import has_chinese, simplify
from gistmill.text.languages.language import Word
from gistmill.text.languages.registry import language_named
from gistmill.text.settings import TextSettings
from gistmill.text.tokens import tokenise

_REMEMBERED = 1 << 18  # words a language, up to about 80 MB


@cache
def plain_reader(code: str, terms: str) -> Callable[[str], Word]:
    """Return the function that reads a language's written forms, and remembers them."""
    return lru_cache(_REMEMBERED)(partial(language_named(code).read, terms))


@lru_cache(32)
def reader(code: str, settings: TextSettings) -> Callable[[str], Word]:
    """Return a `plain_reader` that also applies the user's lists."""
    read_plain = plain_reader(code, settings.terms_in(code))
    if not (settings.keep or settings.stop_words or settings.synonyms):
        return read_plain
    compounds, keep = compounds_of(settings), set(settings.keep)
    chinese = {simplify(entry) for entry in keep if has_chinese(entry)}

    def read_entry(entry: str, read: Callable[[str], Word] = read_plain) -> Word:
        if entry in compounds:
            return fold(entry), fold(entry), Tag.PROPER if entry.istitle() else Tag.NOUN, False
        lemma, term, role, stop = read(entry)
        if chinese and simplify(entry) in chinese:  # a name, whatever its characters suggest
            return lemma, term, Tag.PROPER, False
        if entry in keep and (stop or role not in (Tag.NOUN, Tag.PROPER)):
            return lemma, term, Tag.NOUN, False
        return lemma, term, role, stop

    stop_terms = {read_entry(entry)[1] for entry in settings.stop_words}
    synonyms: dict[str, str] = {}
    for group in settings.synonyms:
        # One reading of the first member names the group in every language.
        usual = usual_language(group[0])
        name = read_entry(group[0], plain_reader(usual, settings.terms_in(usual)))[1]
        synonyms |= {read_entry(member)[1]: name for member in group}

    def read_listed(form: str) -> Word:
        lemma, term, role, stop = read_entry(form)
        return lemma, synonyms.get(term, term), role, stop or term in stop_terms

    return read_listed


def lemma_of(form: str) -> str:
    """Return the lemma by which a word matches a listed one."""
    code = usual_language(form)
    lemma, term, *_ = plain_reader(code, "auto")(form)
    # A Russian name is shown as it is written, so only the term joins its cases.
    return simplify(term if code == "ru" else lemma)


@lru_cache(8)
def compounds_of(settings: TextSettings) -> dict[str, tuple[tuple[str, int], ...]]:
    """Return the listed entries of several tokens, as the lemma and Boundary of each token."""
    entries = [*settings.keep, *chain(*settings.synonyms), *settings.stop_words]
    tokens = tokenise(entries, settings.keep, settings.new_words)
    lemmas = [lemma_of(form) for form in tokens.forms]
    pieces = list(
        zip((lemmas[index] for index in tokens.form), tokens.boundary.tolist(), strict=True)
    )
    spans = zip(entries, tokens.offsets[:-1], tokens.offsets[1:], strict=True)
    return {entry: tuple(pieces[start:end]) for entry, start, end in spans if end - start > 1}
