"""Ranks a snapshot's documents by their cosine to a query or to one of them."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from typing import get_args

import numpy as np
from scipy.sparse import csr_array

from gistmill.arrays import Bools, Ints
from gistmill.errors import InputError
from gistmill.results.catalogue import Catalogue, first_few
from gistmill.results.hits import Hit, Hits, SearchOptions, SpaceName
from gistmill.search import spaces
from gistmill.search.index import Index
from gistmill.search.snippets import QueryTerm, highlights, snippet
from gistmill.storage.objects import read_record
from gistmill.text.settings import TextSettings

_LIMIT = 10
_FEW_WORDS = 5
_READERS = 4
_SNIPPET_TERMS = 8
_DIGITS = 6  # beyond them a cosine is rounding noise


class Searcher:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._store, self._manifest = catalogue.snapshot.store, catalogue.snapshot.manifest
        indexes = (own.tables["index"] for own in self._manifest.documents.partitions)
        with ThreadPoolExecutor(_READERS) as pool:
            parts = pool.map(lambda own: read_record(self._store, own, Index), indexes)
        self._index = Index.merge(list(parts))
        self._idf = spaces.importance_of(self._index)
        self._space = cache(self._fit_space)
        self._with_label = lru_cache(catalogue.with_label)
        self._with_topic = lru_cache(catalogue.with_topic)

    def search(self, query: str, options: SearchOptions) -> Hits:
        from gistmill.text.languages.registry import USUAL

        if not query.strip():
            raise InputError("The query is empty. Give some words to search for.")
        settings = self._manifest.models.generation.text
        counts, known = self._read(query, settings)
        if known < 1 and len(query.split()) <= _FEW_WORDS:
            # A few words cannot be told from English: take the language that finds most of them.
            others = (code for code in self._manifest.tally.languages if code not in USUAL.values())
            again = (
                self._read(query, settings.model_copy(update={"language": own})) for own in others
            )
            counts, _ = max([(counts, known), *again], key=lambda reading: reading[1])
        return self._rank(counts, self._allowed(options), options)

    def similar(self, number: int, options: SearchOptions) -> Hits:
        allowed = self._allowed(options)
        allowed[number] = False
        return self._rank(self._index.counts[number : number + 1], allowed, options)

    def _read(self, query: str, settings: TextSettings) -> tuple[csr_array, float]:
        """Return the query's counts, and the share of its words that the collection has."""
        from gistmill.text.analysis import analyse
        from gistmill.text.word_parts import with_parts

        corpus = with_parts(analyse([""], [query], settings), settings)
        counts, words = self._index.count(corpus), (~corpus.lexicon.stop[corpus.form]).sum()
        return counts, counts.data[self._idf[counts.indices] > 0].sum() / max(words, 1)

    def _allowed(self, options: SearchOptions) -> Bools:
        if unknown := options.keys() - SearchOptions.__optional_keys__:
            raise TypeError(f"A search has no option {first_few(sorted(unknown))}")
        allowed = np.ones(len(self._index), bool)
        if (label := options.get("label")) is not None:
            allowed &= self._with_label(label)
        if (topic := options.get("topic")) is not None:
            allowed &= self._with_topic(topic)
        if (name := options.get("within")) is not None:
            allowed &= self._catalogue.saved_as(name)
        return allowed

    def _rank(self, query: csr_array, allowed: Bools, options: SearchOptions) -> Hits:
        space, limit = options.get("space", "tfidf"), options.get("limit")
        if space not in get_args(SpaceName):
            raise InputError(f'"{space}" is no space. Use {first_few(get_args(SpaceName))}.')
        if limit is not None and limit < 1:
            raise InputError(f"The limit is {limit}. Give 1 or more.")
        cosines = np.zeros(len(self._index))
        if self._idf[query.indices].any():
            cosines = self._space(space).cosines(query).astype(np.float64).round(_DIGITS)
        found = np.flatnonzero(allowed & (cosines > 0))
        found = found[np.lexsort([self._catalogue.ranks[found], -cosines[found]])]
        if (name := options.get("save")) is not None:
            self._catalogue.save_as(name, found[:limit])

        best = found[: limit or _LIMIT]
        hits = Hits()
        hits.total = len(found)
        for number, terms in zip(best.tolist(), self._shared_terms(query, best), strict=True):
            row = self._catalogue.document(number)
            passage = snippet(row["text"], terms)
            score, spans = min(float(cosines[number]), 1), highlights(passage, terms)
            hits.append(Hit(row["id"], row["source"], row["title"], score, passage, spans))
        return hits

    def _shared_terms(self, query: csr_array, numbers: Ints) -> list[list[QueryTerm]]:
        """Return the most telling terms that each document has in common with the query."""
        weights = (1 + np.log(query.data)) * self._idf[query.indices]
        order = np.argsort(-weights, kind="stable")
        terms, weights = query.indices[order], weights[order]
        counts = self._index.counts[numbers]
        held = np.split(counts.indices, counts.indptr[1:])[:-1]
        shared = [np.flatnonzero(np.isin(terms, own))[:_SNIPPET_TERMS] for own in held]
        spellings = self._index.spellings(terms[[at for own in shared for at in own]])
        return [[QueryTerm(spellings[terms[at]], weights[at]) for at in own] for own in shared]

    def _fit_space(self, name: SpaceName) -> spaces.Space:
        if name == "tfidf":
            return spaces.tfidf_space(self._index, self._idf)
        settings, labels = self._manifest.settings, self._manifest.models.labels
        seed = settings.run.seed
        if name == "lsa":
            return spaces.lsa_space(self._index, seed)
        from gistmill.spaces.signatures import SignatureSpace

        if labels and labels.space:
            clusters = read_record(self._store, labels.space, SignatureSpace)
        else:
            clusters = spaces.fit_clusters(self._index, settings.features, seed)
        return spaces.signature_space(self._index, clusters)
