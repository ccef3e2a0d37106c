"""What Chinese candidates are made of, and what stands beside their mentions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistmill.arrays import Bools, Ints
from gistmill.methods.phrases.candidates import Candidates
from gistmill.methods.phrases.chinese_words import PIECE, Part
from gistmill.text.cohesion import variety
from gistmill.text.corpus import Boundary, Tag

_PREFIXES = list("上下直自非超半副太")
_QUOTES = {"“”", "《》", "「」", "‘’", '""'}


@dataclass(frozen=True)
class Surroundings:
    candidates: Candidates

    def part(self, parts: Part) -> Bools:
        """(tokens,) whether a token is one of these parts of speech."""
        return self.candidates.grammar.parts & parts.value > 0

    def among(self, terms: list[str]) -> Bools:
        return self.candidates.view.among(terms)

    def starts(self, parts: Part) -> Bools:
        """(entries,) whether a candidate's first word is one of these parts of speech."""
        return self.candidates.grammar.parts[self.candidates.first] & parts.value > 0

    def ends(self, parts: Part) -> Bools:
        return self.candidates.grammar.parts[self.candidates.stop - 1] & parts.value > 0

    def holds(self, tokens: Bools, inside: bool = False) -> Bools:
        """(entries,) whether a candidate has one of these tokens, or one between its ends."""
        before = np.cumulative_sum(tokens, dtype=np.int32, include_initial=True)
        return before[self.candidates.stop - inside] > before[self.candidates.first + inside]

    def ever(self, spans: Bools) -> Bools:
        """(entries,) whether one of a candidate's mentions is among these."""
        return self.candidates.mentions.total(spans) > 0

    def after(self, tokens: Bools) -> Bools:
        """(spans,) whether a mention directly follows one of these tokens."""
        first = self.candidates.mentions.first
        return tokens[first - 1] & self._adjacent[first]

    def before(self, tokens: Bools) -> Bools:
        stop = self.candidates.mentions.stop
        return tokens.take(stop, mode="clip") & self._adjacent[stop]

    @cached_property
    def edges(self) -> tuple[Bools, Bools]:
        """(spans,) whether nothing before a mention could belong to it, and nothing after it."""
        nominal = self.part(Part.NOUN | Part.PERSON | PIECE)
        # A stop word may be a prefix, or the rest of a word after a stray character: 手自一体.
        rests = np.roll(self.part(Part.CHARACTER), 1) & self._adjacent[:-1] & ~self.among(["的"])
        rests = (rests & ~self.candidates.view.content) | self.among(_PREFIXES)
        return ~self.after(nominal | rests | self.part(Part.MODIFIER)), ~self.before(nominal)

    @cached_property
    def set_off(self) -> Bools:
        """(spans,) whether a mention fills a pair of quotation marks, or is an item of a list."""
        view, mentions = self.candidates.view, self.candidates.mentions
        found = ~self._adjacent[mentions.first] & ~self._adjacent[mentions.stop]
        found |= self.after(self.part(Part.PREDICATE)) & ~self._adjacent[mentions.stop]
        first, corpus = mentions.first[found], view.corpus
        places = view.field(first), corpus.start[first], corpus.end[mentions.stop[found] - 1]
        fields = corpus.texts + corpus.titles
        marks = (
            fields[field][start - 1 : start] + fields[field][end : end + 1]
            for field, start, end in zip(*(own.tolist() for own in places), strict=True)
        )
        found[found] = [pair in _QUOTES or pair.endswith("、") for pair in marks]
        return found

    @cached_property
    def contexts(self) -> Ints:
        """(entries,) how many distinct neighbours a candidate has on its poorer side."""
        mentions = self.candidates.mentions
        again = (mentions.count > 1)[mentions.entry]
        first, stop, entry = mentions.first[again], mentions.stop[again], mentions.entry[again]
        sides = self._neighbours(first, first - 1, -1), self._neighbours(stop, stop, 1)
        seen = np.ones(len(mentions), np.int64)
        seen[entry] = variety(entry, *sides)
        return seen

    def _neighbours(self, gap: Ints, near: Ints, step: int) -> Ints:
        """Return keys of the `near` tokens. All numbers are alike, and no two paragraph ends are.

        A stop word belongs to no phrase, so it is told apart by the word beyond it.
        """
        view, adjacent = self.candidates.view, self._adjacent
        form = np.where(view.tagged(Tag.NUMBER), 0, view.corpus.form + 1).astype(np.int64)
        looks_on = ~view.content.take(near, mode="clip") & adjacent[gap]
        looks_on &= adjacent.take(gap + step, mode="clip")
        key = (form.take(near, mode="clip") * 2 + adjacent[gap]) << 32
        key |= form.take(near + step, mode="clip") * looks_on
        is_end = np.append(view.corpus.boundary == Boundary.PARAGRAPH.value, True)[gap]
        return np.where(is_end, -1 - gap, key)

    @cached_property
    def _adjacent(self) -> Bools:
        """(tokens + 1,) whether nothing parts a token from the one before."""
        return np.append(self.candidates.grammar.adjacent, False)
