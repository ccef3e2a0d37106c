"""A batch of documents as integer arrays: what every later step reads."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Ints
from gistmill.records import Record
from gistmill.text.sampling import content_hashes, sample_rows

IGNORED = " "


class Tag(IntEnum):
    """Coarse parts of speech, the same for every language."""

    NOUN = 0
    PROPER = 1
    ADJECTIVE = 2
    VERB = 3
    PARTICIPLE = 4  # "distributed", "распределённый"
    VERBAL_NOUN = 5  # "learning", 学习 tagged vn
    ADVERB = 6
    NUMBER = 7
    PREPOSITION = 8
    DETERMINER = 9
    CONJUNCTION = 10
    OTHER = 11


class Boundary(IntEnum):
    """What stands between a token and the one before it."""

    NONE = 0  # white space, a hard-wrapped line's end, or nothing at all (Chinese)
    PUNCTUATION = 1
    SENTENCE = 2
    PARAGRAPH = 3  # also before the first token of the title and of the text


@dataclass(frozen=True)
class Lexicon(Record, name="Lexicon"):
    """What is known of each distinct (language, written form) of a batch."""

    forms: list[str]  # (forms,) as written, in their own letter case
    lemmas: list[str]  # (forms,) lower-case dictionary forms
    term: Ints  # (forms,) int32 index into `terms`
    stop: Bools  # (forms,) stop words and numbers: never counted, never inside a phrase
    terms: list[str]  # (terms,) distinct stems, lemmas or forms, after synonyms
    # (forms,) what the user's lists put in a form's place, for methods that read characters: "" for
    # nothing, IGNORED for a stop word, or the first of its synonyms. None if there are no lists.
    substitutes: list[str] | None = None

    @staticmethod
    def of(
        entries: Sequence[tuple[str, str, str, bool]], substitutes: list[str] | None = None
    ) -> Lexicon:
        """Return the lexicon with these (form, lemma, term, stop) entries."""
        forms, lemmas, stems, stop = zip(*entries, strict=True) if entries else [()] * 4
        term, terms = number(stems)
        return Lexicon(list(forms), list(lemmas), term, np.array(stop, bool), terms, substitutes)

    def entries(self) -> Iterable[tuple[str, str, str, bool]]:
        terms = [self.terms[index] for index in self.term.tolist()]
        return zip(self.forms, self.lemmas, terms, self.stop.tolist(), strict=True)


@dataclass(frozen=True)
class Corpus(Record, name="Corpus"):
    """Documents and their word tokens. Punctuation is no token: it shows in `boundary`."""

    titles: list[str]  # (documents,) "" where there is none
    texts: list[str]  # (documents,)
    languages: list[str]  # (documents,) ISO 639-1, or "und" with no letters to go by
    document_starts: Ints  # (documents + 1,) int64 offsets into the token arrays
    title_lengths: Ints  # (documents,) int32: a document's first tokens are its title's
    form: Ints  # (tokens,) int32 index into the lexicon
    tag: Ints  # (tokens,) uint8 Tag
    boundary: Ints  # (tokens,) uint8 Boundary
    start: Ints  # (tokens,) int32 character offset in the token's own field
    end: Ints  # (tokens,) int32
    lexicon: Lexicon

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def hashes(self) -> Ints:
        """(documents,) uint64 hashes of title and text."""
        return content_hashes(self.titles, self.texts)

    def sample_rows(self, tokens: int) -> Ints:
        """Return the rows of distinct documents with about this many tokens, by rising hash."""
        return sample_rows(self.hashes, np.diff(self.document_starts), tokens)

    def take(self, rows: Ints) -> Corpus:
        """Return these documents, in this order, with a lexicon of their words alone."""
        rows = np.asarray(rows, np.int64)
        lengths = np.diff(self.document_starts)[rows]
        starts = _offsets(lengths)
        shift = self.document_starts[:-1][rows] - starts[:-1]
        tokens = np.arange(starts[-1]) + np.repeat(shift, lengths)
        form, used = compact(self.form[tokens], len(self.lexicon.forms))
        term, used_terms = compact(self.lexicon.term[used], len(self.lexicon.terms))
        substitutes = self.lexicon.substitutes
        return Corpus(
            titles=[self.titles[row] for row in rows],
            texts=[self.texts[row] for row in rows],
            languages=[self.languages[row] for row in rows],
            document_starts=starts,
            title_lengths=self.title_lengths[rows],
            form=form,
            tag=self.tag[tokens],
            boundary=self.boundary[tokens],
            start=self.start[tokens],
            end=self.end[tokens],
            lexicon=Lexicon(
                forms=[self.lexicon.forms[index] for index in used],
                lemmas=[self.lexicon.lemmas[index] for index in used],
                term=term,
                stop=self.lexicon.stop[used],
                terms=[self.lexicon.terms[index] for index in used_terms],
                substitutes=substitutes and [substitutes[index] for index in used],
            ),
        )

    @staticmethod
    def concat(parts: Sequence[Corpus]) -> Corpus:
        """Return the parts' documents, in order, with one lexicon."""
        entry, entries = number(
            pair
            for part in parts
            for pair in zip(
                part.lexicon.entries(), part.lexicon.substitutes or repeat(""), strict=False
            )
        )
        substitutes = [substitute for _, substitute in entries]
        first_entries = _offsets([len(part.lexicon.forms) for part in parts])
        forms = (
            entry[first + part.form] for part, first in zip(parts, first_entries, strict=False)
        )
        return Corpus(
            titles=[title for part in parts for title in part.titles],
            texts=[text for part in parts for text in part.texts],
            languages=[language for part in parts for language in part.languages],
            document_starts=_offsets(_join((np.diff(p.document_starts) for p in parts), np.int64)),
            title_lengths=_join((part.title_lengths for part in parts), np.int32),
            form=_join(forms, np.int32),
            tag=_join((part.tag for part in parts), np.uint8),
            boundary=_join((part.boundary for part in parts), np.uint8),
            start=_join((part.start for part in parts), np.int32),
            end=_join((part.end for part in parts), np.int32),
            lexicon=Lexicon.of(
                [own for own, _ in entries], substitutes if any(substitutes) else None
            ),
        )

    def counts(self) -> csr_array:
        """Return (documents, terms) int32 counts, without stop words."""
        columns = np.arange(len(self.lexicon.terms), dtype=np.int32)
        return self.counts_in(columns, len(columns))

    def counts_in(self, columns: Ints, width: int) -> csr_array:
        """Return (documents, width) int32 counts with sorted indices, without stop words.

        `columns` gives the column of each of the lexicon's terms, or -1 to leave it out.
        """
        column = np.where(self.lexicon.stop, -1, columns[self.lexicon.term])[self.form]
        counted = np.flatnonzero(column >= 0)
        starts = np.searchsorted(counted, self.document_starts).astype(np.int32)
        ones = np.ones(len(counted), np.int32)
        tokens = csr_array((ones, column[counted].astype(np.int32), starts), (len(self), width))
        # Transposing sorts by counting, which is quicker than sorting each row.
        by_column = tokens.tocsc()
        by_column.sum_duplicates()
        return by_column.tocsr()


def number[Key: Hashable](keys: Iterable[Key]) -> tuple[Ints, list[Key]]:
    """Return each key's int32 index among the distinct keys, and those in order of appearance."""
    known: dict[Key, int] = {}
    return np.array([known.setdefault(key, len(known)) for key in keys], np.int32), list(known)


def compact(indices: Ints, size: int) -> tuple[Ints, list[int]]:
    """Renumber indices below `size` so that none is skipped; also return each one's old value."""
    is_used = np.zeros(size, bool)
    is_used[indices] = True
    return (is_used.cumsum(dtype=np.int32) - 1)[indices], np.flatnonzero(is_used).tolist()


def _offsets(lengths: Ints | list[int]) -> Ints:
    return np.cumulative_sum(np.asarray(lengths, np.int64), include_initial=True)


def _join(arrays: Iterable[Ints], dtype: type[np.integer]) -> Ints:
    return np.concatenate([np.empty(0, dtype), *arrays])
