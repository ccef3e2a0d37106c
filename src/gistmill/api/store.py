"""A store's results, from Python."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pyarrow as pa

from gistmill import STORE
from gistmill.results.catalogue import Catalogue
from gistmill.results.hits import Hits, SearchOptions
from gistmill.results.snapshot import Snapshot, latest_snapshot

if TYPE_CHECKING:
    from gistmill.api.annotator import Annotator
    from gistmill.api.inputs import Texts
    from gistmill.results.explanation import Explanation
    from gistmill.results.searcher import Searcher


def open_store(url: str | Path = STORE) -> Results:
    """Open the latest snapshot of the store in a folder or at a URL such as `s3://bucket/prefix`.

    Raises `gistmill.errors.StoreError` if no run has finished there.

        results = gistmill.open_store("gistmill-store")
        phrases = results.table("phrases").to_pandas()
        for hit in results.search("solar panels", limit=3):
            print(hit.score, hit.title, results.show(hit.id, hit.source).topics[0].name)
    """
    return Results(latest_snapshot(url))


class Results:
    """One snapshot of a store. Later runs do not change it: open the store again to see them."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __repr__(self) -> str:
        return f"<gistmill results in {self._snapshot.store}, snapshot {self.snapshot}>"

    @property
    def snapshot(self) -> int:
        """The snapshot's number, to give as `since` when the store is next opened."""
        return self._snapshot.manifest.snapshot

    def table(self, name: str, since: int | None = None) -> pa.Table:
        """Return a result table, such as "documents", "phrases", "topics" or "annotated".

        `since` keeps only the documents that were added or changed after that snapshot.
        """
        from gistmill.results.export import open_table

        with open_table(self._snapshot, name, since) as rows:
            return rows.read_all()

    def export(self, name: str, path: str | Path, since: int | None = None) -> None:
        """Write a table to a .csv, .xlsx, .jsonl or .parquet file, at a path or URL.

        The name "model" writes the models instead, as a file for `load_model`.
        """
        from gistmill.results.export import export

        export(self._snapshot, name, path, since)

    def search(self, query: str, **options: Unpack[SearchOptions]) -> Hits:
        """Return the documents that are most like a text of any length, the best first.

        The options are `limit`, `space`, `label`, `topic`, `within` and `save`, as on the command
        line. The first search loads the index, and later ones take milliseconds.
        """
        return self._searcher.search(query, options)

    def similar(self, id: str, source: str | None = None, **options: Unpack[SearchOptions]) -> Hits:
        """Return the other documents that are most like this one. See `search` and `show`."""
        number = self._catalogue.find(str(id), source)
        return self._searcher.similar(number, options)

    def annotate(self, texts: Texts) -> pa.Table:
        """Return the result columns of `annotated` for new texts. The store is not changed.

        `texts` are strings, (title, text) pairs, or a table with `text` and perhaps `title`.
        """
        return self._annotator.annotate(texts)

    def show(self, id: str, source: str | None = None) -> Explanation:
        """Return a document's phrases, chains, topics, labels and matches, with their reasons.

        `source`, or the end of it, is needed only for an id that several sources have.
        """
        from gistmill.results.explanation import explain

        return explain(self._catalogue, self._catalogue.find(str(id), source))

    @cached_property
    def _annotator(self) -> Annotator:
        from gistmill.api.annotator import Annotator
        from gistmill.results.model_file import ModelFile

        return Annotator(ModelFile.of(self._snapshot))

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self._snapshot)

    @cached_property
    def _searcher(self) -> Searcher:
        from gistmill.results.searcher import Searcher

        return Searcher(self._catalogue)
