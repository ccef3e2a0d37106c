"""Fitted models, applied to new texts by the pipeline's own steps."""

from pathlib import Path

import pyarrow as pa

from gistmill.api.inputs import Texts, read_texts
from gistmill.api.memory import partitions
from gistmill.models.scoring import Fitted
from gistmill.results.annotated import RESULTS, result_columns
from gistmill.results.model_file import ModelFile
from gistmill.runs.runner import Memory
from gistmill.storage.manifest import Partition
from gistmill.storage.objects import Ref
from gistmill.tasks.phrases import Ranker


def load_model(path: str | Path) -> Annotator:
    """Open a file that `gistmill export model` wrote, at a path or URL."""
    return Annotator(ModelFile.read(path))


class Annotator:
    """The topics, phrases, labels and filters of one snapshot. It needs no store and no server."""

    def __init__(self, models: ModelFile) -> None:
        self.models = models
        self._topics = pa.table(
            [models.topic_ids, models.topic_names],
            schema=pa.schema({"topic": pa.int64(), "name": pa.string()}),
        )

    def __repr__(self) -> str:
        labels = self.models.classifier.labels if self.models.classifier else ()
        return f"<gistmill model with {len(self._topics)} topics and {len(labels)} labels>"

    def annotate(self, texts: Texts) -> pa.Table:
        """Return a row for each text, with the result columns of `annotated`.

        `texts` are strings, (title, text) pairs, or a table with `text` and perhaps `title`.
        """
        return self.results(*read_texts(texts))

    def results(self, titles: list[str], texts: list[str], **known: list[str | None]) -> pa.Table:
        """`known` are columns of the ledger, such as why a file could not be read."""
        parts = [self._results(*own) for own in partitions(titles, texts, None, **known)]
        return pa.concat_tables(parts or [RESULTS.empty_table()])

    def _results(self, memory: Memory, partition: Partition) -> pa.Table:
        own = self.models
        fitted = Fitted(
            text=own.phrases.text_settings,
            ranker=Ranker.saved(memory, own.topics, own.phrases, own.phrase_settings, own.degree),
            topic_ids=own.topic_ids,
            classifier=memory.save(own.classifier) if own.classifier else None,
            filters=memory.save(own.filters) if own.filters else None,
        )
        refs: dict[str, Ref] = {}
        for group in (fitted.documents, fitted.topics, fitted.labels):
            refs |= group(memory.run, partition).tables
        documents = memory.table(refs["documents"])
        columns = result_columns(
            documents, lambda name, kept: memory.table(refs[name], kept), self._topics
        )
        return pa.table(columns, RESULTS)
