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
from gistmill.methods.phrases.reading import Reading, Shape
from gistmill.text.formalities import in_formalities

LONGEST = 80  # characters

type Signals = Iterator[tuple[str, Floats | Ints | Bools]]
"""Names, each with a value for every candidate."""


class Summary(NamedTuple):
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

    reading: Reading
    grammar: Grammar
    mentions: Mentions
    first: Ints  # (entries,) first token of the first mention, or of an acronym's long form
    stop: Ints  # (entries,)
    defined: Bools  # (entries,) whether the document gives it an acronym

    def __len__(self) -> int:
        return len(self.mentions)

    def keep(self, entries: Bools) -> Candidates:
        parts = self.first[entries], self.stop[entries], self.defined[entries]
        return Candidates(self.reading, self.grammar, self.mentions.keep(entries), *parts)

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
        """The entries' words in `Reading.words`, end to end, and (entries + 1,) offsets."""
        tokens, starts = tokens_of(self.first, self.stop)
        counted = self.reading.content[tokens]
        before = np.cumulative_sum(counted, dtype=np.int64, include_initial=True)
        return self.reading.word[tokens[counted]], before[starts]

    @cached_property
    def size(self) -> Ints:
        """(entries,) words, without stop words."""
        return np.diff(self.words[1])

    @cached_property
    def beside(self) -> tuple[Ints, Ints]:
        """(spans,) the word before and the word after a mention in its noun phrase, or -1."""
        word, mentions, (starts, ends) = self.reading.word, self.mentions, self.bounded
        following = word.take(mentions.stop, mode="clip")
        return np.where(starts, -1, word[mentions.first - 1]), np.where(ends, -1, following)

    def summarise(self, values: Floats | Ints | Bools) -> Summary:
        """Return what the values of `Reading.words` come to in each entry."""
        return Summary(*_summarise(values.astype(np.float32), *self.words))


def find_candidates(reading: Reading, boilerplate: Boilerplate) -> Candidates:
    """Return every noun phrase outside the boilerplate."""
    grammar, definitions = Grammar.of(reading), find_definitions(reading)
    first, stop = _with_long_forms(*grammar.spans(), definitions)
    barred = in_formalities(reading.corpus, quotations=True)
    usable = ~(barred[first] | (barred | citing(reading, definitions))[stop - 1])
    first, stop = first[usable], stop[usable]
    usable = _usable(reading, first, stop, in_boilerplate(reading, boilerplate))
    first, stop = first[usable], stop[usable]
    keys = reading.keys(first, stop)

    definition_of = np.full(len(reading.words), -1)
    definition_of[definitions.word] = np.arange(len(definitions.word))
    short = np.flatnonzero(reading.shaped(Shape.ACRONYM)[first] & (stop - first == 1))
    definition = definition_of[reading.word[first[short]]]
    short, definition = short[definition >= 0], definition[definition >= 0]
    keys[short] = reading.keys(definitions.first, definitions.stop)[definition]

    mentions = Mentions.group(first, stop, keys, reading.corpus.document_starts)
    first, stop, entries = first[mentions.lead], stop[mentions.lead], mentions.entry[short]
    first[entries], stop[entries] = definitions.first[definition], definitions.stop[definition]
    defined = np.bincount(entries, minlength=len(mentions)) > 0
    return Candidates(reading, grammar, mentions, first, stop, defined)


def _with_long_forms(first: Ints, stop: Ints, definitions: Definitions) -> tuple[Ints, Ints]:
    """Add the long forms that the grammar misses, such as "Food and Drug Administration"."""
    known, added = first << 32 | stop, np.unique(definitions.first << 32 | definitions.stop)
    places = np.searchsorted(known, added)
    is_new = np.append(known, -1)[places] != added
    spans = np.insert(known, places[is_new], added[is_new])
    return spans >> 32, spans & 0xFFFFFFFF


def _usable(reading: Reading, first: Ints, stop: Ints, marked: Bools) -> Bools:
    """Return the spans of a readable length, outside boilerplate unless there is nothing else."""
    characters = reading.corpus.end[stop - 1] - reading.corpus.start[first]
    readable = (characters > 1) & (characters <= LONGEST)
    clean, document = readable & ~marked[first], reading.document[first]
    has_clean = np.bincount(document[clean], minlength=len(reading.corpus)) > 0
    return np.where(has_clean[document], clean, readable)


@kernel
def _summarise(values: Floats, words: Ints, starts: Ints) -> Floats:
    """Return the fields of a Summary as rows."""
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
