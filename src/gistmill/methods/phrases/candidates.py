"""The phrases that each document could be given."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gistmill.arrays import Bools, Floats, Ints
from gistmill.kernels import kernel
from gistmill.methods.phrases.acronyms import Definitions, citing, find_definitions
from gistmill.methods.phrases.boilerplate import Boilerplate, in_boilerplate
from gistmill.methods.phrases.grammar import Grammar
from gistmill.methods.phrases.mentions import Mentions, tokens_of
from gistmill.methods.phrases.view import CorpusView, Shape
from gistmill.text.formalities import in_formalities

LONGEST = 80  # characters

type Signals = Iterator[tuple[str, Floats | Ints | Bools]]
"""Names, each with a value for every candidate."""


class WordSummary(NamedTuple):
    """A measure of words, over the words of each candidate."""

    first: Floats
    last: Floats
    least: Floats
    most: Floats
    total: Floats
    mean: Floats

    def named(self, measure: str, *parts: str) -> list[tuple[str, Floats]]:
        return [(f"{measure}_{part}", getattr(self, part)) for part in parts]


@dataclass(frozen=True)
class Candidates:
    """Noun phrases, nested ones too. An entry joins inflections, and an acronym and long form."""

    view: CorpusView
    grammar: Grammar
    mentions: Mentions
    first: Ints  # (entries,) first token of the first mention, or of an acronym's long form
    stop: Ints  # (entries,)
    defined: Bools  # (entries,) whether the document gives it an acronym

    def __len__(self) -> int:
        return len(self.mentions)

    def keep(self, entries: Bools) -> Candidates:
        parts = self.first[entries], self.stop[entries], self.defined[entries]
        return Candidates(self.view, self.grammar, self.mentions.keep(entries), *parts)

    @cached_property
    def bounded(self) -> tuple[Bools, Bools]:
        """(spans,) whether a mention starts a whole noun phrase, and whether it ends one."""
        starts, ends = self.grammar.edges()
        return starts[self.mentions.first], ends[self.mentions.stop - 1]

    @cached_property
    def whole(self) -> Bools:
        """(spans,) whether a mention is a whole noun phrase, not a part of one."""
        return self.bounded[0] & self.bounded[1]

    @cached_property
    def words(self) -> tuple[Ints, Ints]:
        """The entries' words in `CorpusView.words`, end to end, and (entries + 1,) offsets."""
        tokens, starts = tokens_of(self.first, self.stop)
        counted = self.view.content[tokens]
        before = np.cumulative_sum(counted, dtype=np.int64, include_initial=True)
        return self.view.word[tokens[counted]], before[starts]

    @cached_property
    def size(self) -> Ints:
        """(entries,) words, without stop words."""
        return np.diff(self.words[1])

    @cached_property
    def beside(self) -> tuple[Ints, Ints]:
        """(spans,) the word before and the word after a mention in its noun phrase, or -1."""
        word, mentions, (starts, ends) = self.view.word, self.mentions, self.bounded
        following = word.take(mentions.stop, mode="clip")
        return np.where(starts, -1, word[mentions.first - 1]), np.where(ends, -1, following)

    def summarise(self, values: Floats | Ints | Bools) -> WordSummary:
        """Return what the values of `CorpusView.words` come to in each entry."""
        return WordSummary(*_summarise(values.astype(np.float32), *self.words))


def find_candidates(view: CorpusView, boilerplate: Boilerplate) -> Candidates:
    """Return every noun phrase outside the boilerplate."""
    grammar, definitions = Grammar.of(view), find_definitions(view)
    first, stop = _with_long_forms(*grammar.spans(), definitions)
    barred = in_formalities(view.corpus, quotations=True)
    usable = ~(barred[first] | (barred | citing(view, definitions))[stop - 1])
    first, stop = first[usable], stop[usable]
    usable = _usable(view, first, stop, in_boilerplate(view, boilerplate))
    first, stop = first[usable], stop[usable]
    keys = view.keys(first, stop)

    definition_of = np.full(len(view.words), -1)
    definition_of[definitions.word] = np.arange(len(definitions.word))
    short = np.flatnonzero(view.shaped(Shape.ACRONYM)[first] & (stop - first == 1))
    definition = definition_of[view.word[first[short]]]
    short, definition = short[definition >= 0], definition[definition >= 0]
    keys[short] = view.keys(definitions.first, definitions.stop)[definition]

    mentions = Mentions.group(first, stop, keys, view.corpus.document_starts)
    first, stop, entries = first[mentions.lead], stop[mentions.lead], mentions.entry[short]
    first[entries], stop[entries] = definitions.first[definition], definitions.stop[definition]
    defined = np.bincount(entries, minlength=len(mentions)) > 0
    return Candidates(view, grammar, mentions, first, stop, defined)


def _with_long_forms(first: Ints, stop: Ints, definitions: Definitions) -> tuple[Ints, Ints]:
    """Add the long forms that the grammar misses, such as "Food and Drug Administration"."""
    known, added = first << 32 | stop, np.unique(definitions.first << 32 | definitions.stop)
    places = np.searchsorted(known, added)
    is_new = np.append(known, -1)[places] != added
    spans = np.insert(known, places[is_new], added[is_new])
    return spans >> 32, spans & 0xFFFFFFFF


def _usable(view: CorpusView, first: Ints, stop: Ints, marked: Bools) -> Bools:
    """Return the spans of a readable length, outside boilerplate unless there is nothing else."""
    characters = view.corpus.end[stop - 1] - view.corpus.start[first]
    readable = (characters > 1) & (characters <= LONGEST)
    clean, document = readable & ~marked[first], view.document[first]
    has_clean = np.bincount(document[clean], minlength=len(view.corpus)) > 0
    return np.where(has_clean[document], clean, readable)


@kernel
def _summarise(values: Floats, words: Ints, starts: Ints) -> Floats:
    """Return the fields of a WordSummary as rows."""
    summary = np.empty((6, len(starts) - 1), np.float32)
    for entry in range(len(starts) - 1):
        first = last = least = most = total = values[words[starts[entry]]]
        for at in range(starts[entry] + 1, starts[entry + 1]):
            last = values[words[at]]
            least, most, total = min(least, last), max(most, last), total + last
        summary[0, entry], summary[1, entry], summary[2, entry] = first, last, least
        summary[3, entry], summary[4, entry] = most, total
        summary[5, entry] = total / np.float32(starts[entry + 1] - starts[entry])
    return summary
