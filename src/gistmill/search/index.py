"""The search index: how often each document holds each term."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, vstack

from gistmill.arrays import Ints, arrow_of, arrow_strings, numpy_of
from gistmill.records import Record
from gistmill.spaces.vocabulary import positions
from gistmill.text.corpus import Corpus


@dataclass(frozen=True)
class Index(Record, name="Index"):
    """Raw counts, so that a search can apply the IDF of the collection as it is now."""

    terms: pa.Array  # (terms,) large strings
    counts: csr_array  # (documents, terms) int32
    forms: pa.Array  # (forms,) large strings: the words as written, which snippets look for
    form_terms: Ints  # (forms,) int32 index into `terms`

    @staticmethod
    def of(corpus: Corpus) -> Index:
        lexicon = corpus.lexicon
        forms = pa.array(lexicon.forms, pa.large_string()).filter(~lexicon.stop)
        terms = pa.array(lexicon.terms, pa.large_string())
        return Index(terms, corpus.counts(), forms, lexicon.term[~lexicon.stop])

    def plus(self, other: Index) -> Index:
        """Return the index whose documents also hold the words of the other's, row by row."""
        both = Index.merge([self, other])
        return replace(both, counts=both.counts[: len(self)] + both.counts[len(self) :])

    @staticmethod
    def merge(parts: Sequence[Index]) -> Index:
        """Return the index of all the parts' documents, in order."""
        none = arrow_strings([])
        encoded = pa.concat_arrays([none, *(part.terms for part in parts)]).dictionary_encode()
        width = len(encoded.dictionary)
        columns = np.split(numpy_of(encoded.indices), np.cumsum([len(p.terms) for p in parts]))
        counts, form_terms = [csr_array((0, width), dtype=np.int32)], [np.empty(0, np.int32)]
        for part, column in zip(parts, columns, strict=False):
            own = part.counts
            counts.append(
                csr_array((own.data, column[own.indices], own.indptr), (len(part), width))
            )
            form_terms.append(column[part.form_terms])
        forms = pa.concat_arrays([none, *(part.forms for part in parts)])
        return Index(encoded.dictionary, vstack(counts), forms, np.concatenate(form_terms))

    def __len__(self) -> int:
        return int(self.counts.shape[0])

    def document_frequency(self) -> Ints:
        return np.bincount(self.counts.indices, minlength=len(self.terms))

    def count(self, corpus: Corpus) -> csr_array:
        """Return (documents, terms) counts of the index's terms in other texts."""
        # Looking the many up among the few spares a hash table of the many.
        found = positions(self.terms, arrow_strings(corpus.lexicon.terms))
        known = np.flatnonzero(found >= 0)
        columns = np.full(len(corpus.lexicon.terms), -1)
        columns[found[known]] = known
        return corpus.counts_in(columns, len(self.terms))

    def spellings(self, terms: Ints) -> dict[int, set[str]]:
        """Return the ways in which each of these terms is written."""
        wanted = np.zeros(len(self.terms), bool)
        wanted[terms] = True
        rows = np.flatnonzero(wanted.take(self.form_terms))
        found: dict[int, set[str]] = {term: set() for term in terms.tolist()}
        forms = self.forms.take(arrow_of(rows)).to_pylist()
        for term, form in zip(self.form_terms[rows].tolist(), forms, strict=True):
            found[term].add(form)
        return found
