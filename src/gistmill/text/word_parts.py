"""Let a search find a new Chinese word by its parts, and wherever it was not learned."""

from dataclasses import replace

import numpy as np

from gistmill.text.corpus import Corpus, Lexicon
from gistmill.text.ideographs import has_chinese, simplify
from gistmill.text.languages.chinese import SURNAMES
from gistmill.text.settings import TextSettings
from gistmill.text.words import reader


def with_parts(corpus: Corpus, settings: TextSettings) -> Corpus:
    """Return a corpus in which each new word is followed by its parts. It is only for counting.

    The parts are the words that the segmenter would make of it, so 巴列卡诺 brings 卡诺. They share
    the word's offsets and tag. A term that the user listed stays whole.
    """
    lexicon, listed = corpus.lexicon, set(map(simplify, settings.keep))
    chinese = [index for index, form in enumerate(lexicon.forms) if has_chinese(form)]
    if not chinese:
        return corpus
    read, entries = reader("zh", settings), list(lexicon.entries())
    numbers = {lexicon.forms[index]: index for index in chinese}
    expansions = [[index] for index in range(len(entries))]
    for index in chinese:
        form = lexicon.forms[index]
        for part in [] if simplify(form) in listed or lexicon.stop[index] else _parts(form):
            if numbers.setdefault(part, len(entries)) == len(entries):
                lemma, term, _, stop = read(part)
                entries.append((part, lemma, term, stop))
            expansions[index].append(numbers[part])

    sizes = np.array(list(map(len, expansions)))
    starts = np.cumulative_sum(sizes[corpus.form], include_initial=True)
    token = np.arange(len(corpus.form)).repeat(sizes[corpus.form])
    places = (sizes.cumsum() - sizes)[corpus.form[token]] + np.arange(len(token)) - starts[token]
    firsts = corpus.document_starts[:-1]
    return replace(
        corpus,
        document_starts=starts[corpus.document_starts],
        title_lengths=(starts[firsts + corpus.title_lengths] - starts[firsts]).astype(np.int32),
        form=np.array([index for own in expansions for index in own], np.int32)[places],
        tag=corpus.tag[token],
        boundary=corpus.boundary[token],
        start=corpus.start[token],
        end=corpus.end[token],
        lexicon=Lexicon.of(entries),
    )


def _parts(form: str) -> list[str]:
    """Return a word's parts as they are written, or none if it is the dictionary's own."""
    import rjieba

    word = simplify(form)
    parts = [form[start:end] for _, start, end in rjieba.tokenize(word)]
    if len(word) == 3 and word[0] in SURNAMES and not rjieba.has_word(word):
        parts.append(form[1:])  # a given name
    return [part for part in dict.fromkeys(parts) if part != form]
