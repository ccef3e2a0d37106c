"""Writes a partition's result tables, with each document's id and source."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.methods.topics.inference import Mixtures, main_topics
from gistmill.runs.ledger.keys import with_columns
from gistmill.runs.ledger.labels import final_matches, final_predictions, respelt
from gistmill.runs.step import Workspace
from gistmill.storage.manifest import Published, Tally
from gistmill.storage.objects import Ref, Value
from gistmill.tasks.analysis import Analysed
from gistmill.tasks.pack import documents_table
from gistmill.text.analysis import Segments, Stems


class Scored(Value):
    """What the topic and phrase models made of a partition. Documents are counted by their row."""

    mixtures: Ref
    chains: Ref | None
    phrases: Ref


class Predicted(Value):
    predictions: Ref | None
    matches: Ref | None
    profiles: tuple[str, ...]
    spellings: dict[str, str]


def publish_documents(
    work: Workspace, analysed: Analysed, documents: Ref, members: Ref
) -> Published:
    """The published table takes the place of `documents`, so that a text is stored once."""
    segments, own = work.record(analysed.segments, Segments), work.table(members)
    stop = work.record(analysed.stems, Stems).lexicon.stop
    counted = np.cumulative_sum(~stop[segments.form], include_initial=True)
    empty = np.diff(counted[segments.document_starts]) == 0
    failed = np.asarray(own["failure"].is_valid())
    content = with_columns(
        work.table(documents),
        language=pa.array(segments.languages, pa.string(), mask=failed),
        status=np.select([failed, empty], ["failed", "empty"], "ok"),
        words=np.diff(segments.document_starts),
    )
    return _published(work, {"documents": documents_table(own, content)})


def publish(work: Workspace, scored: Scored, members: Ref, topic_ids: list[int]) -> Published:
    keys, mixtures = work.table(members, ["id", "source"]), work.record(scored.mixtures, Mixtures)
    words = {"known": mixtures.known, "unknown": mixtures.unknown}
    by_row = {
        "phrases": work.table(scored.phrases),
        **({"chains": work.table(scored.chains)} if scored.chains else {}),
        "document_topics": _topic_weights(mixtures, topic_ids),
        "words": pa.table({"document": np.arange(len(keys)), **words}),
    }
    return _published(work, {name: _identified(table, keys) for name, table in by_row.items()})


def publish_labels(work: Workspace, predicted: Predicted, members: Ref) -> Published:
    own = respelt(work.table(members), predicted.spellings)
    labels, matches = (
        ref and work.table(ref) for ref in (predicted.predictions, predicted.matches)
    )
    by_row = {
        "predictions": final_predictions(labels, own),
        "matches": final_matches(matches, own, predicted.profiles),
    }
    return _published(work, {name: _identified(table, own) for name, table in by_row.items()})


def tally_of(tables: dict[str, pa.Table]) -> Tally:
    """Count what these of a partition's tables hold."""
    counts: dict[str, object] = {}
    if (documents := tables.get("documents")) is not None:
        done = documents.select(["status", "language", "reason"]).filter(pc.field("status") == "ok")
        counts["statuses"] = _counts(documents["status"])
        counts["outdated"] = _counts(done["status"].filter(done["reason"].is_valid()))
        counts["languages"] = _counts(done["language"])
    if (weights := tables.get("document_topics")) is not None:
        sums = weights.group_by("topic", use_threads=False).aggregate([("weight", "sum")])
        counts["topics"] = dict(zip(*sums.to_pydict().values(), strict=True))
        words = tables["words"].select(["known", "unknown"])
        counts["words"] = {name: pc.sum(words[name]).as_py() for name in words.column_names}
    if "predictions" in tables:
        counts["labels"] = _counts(tables["predictions"]["label"])
        counts["matches"] = _counts(tables["matches"]["profile"])
    return Tally.model_validate(counts)


def _published(work: Workspace, tables: dict[str, pa.Table]) -> Published:
    refs = {name: work.save(table) for name, table in tables.items()}
    return Published(tables=refs, tally=tally_of(tables))


def _topic_weights(mixtures: Mixtures, ids: list[int]) -> pa.Table:
    """Return each document's topics, heaviest first."""
    weights = main_topics(mixtures)
    documents, topics = np.nonzero(weights)
    columns = {"document": documents, "topic": np.array(ids, np.int64)[topics]}
    table = pa.table(columns | {"weight": weights[documents, topics]})
    return table.sort_by([("document", "ascending"), ("weight", "descending")])


def _identified(table: pa.Table, members: pa.Table) -> pa.Table:
    """Put ids in place of rows."""
    keys = members.select(["id", "source"]).take(table["document"])
    rest = table.drop_columns("document")
    return pa.table([*keys.columns, *rest.columns], keys.column_names + rest.column_names)


def _counts(values: pa.ChunkedArray) -> dict[str, int]:
    return {row["values"]: row["counts"] for row in values.drop_null().value_counts().to_pylist()}
