"""Writes a partition's result tables, with each document's id and source."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.ledger.keys import column, first, with_columns
from gistmill.ledger.labels import respelt
from gistmill.ledger.overrides import final_matches, final_predictions
from gistmill.storage.manifest import Tally
from gistmill.storage.objects import Model, Ref
from gistmill.storage.schemas import DOCUMENTS
from gistmill.tasks.stem import Analysed
from gistmill.tasks.step import Workspace, step
from gistmill.text.analysis import Annotations, Segments
from gistmill.topics.inference import Mixtures

_LEAST_WEIGHT = 0.01


class Scored(Model):
    """What the models made of a partition. Its tables count documents by their row."""

    analysed: Analysed
    mixtures: Ref
    chains: Ref
    phrases: Ref
    predictions: Ref | None
    matches: Ref | None


class Names(Model):
    """What the results are published under."""

    topic_ids: list[int]
    profiles: tuple[str, ...]
    spellings: dict[str, str]


class Tables(Model):
    tables: dict[str, Ref]
    tally: Tally


@step(version=1)
def publish(work: Workspace, scored: Scored, roll: Ref, names: Names) -> Tables:
    live, topic_ids = respelt(work.table(roll), names.spellings), names.topic_ids
    mixtures = work.record(scored.mixtures, Mixtures)
    predicted, matched = (ref and work.table(ref) for ref in (scored.predictions, scored.matches))
    by_row = {
        "phrases": work.table(scored.phrases),
        "chains": work.table(scored.chains),
        "document_topics": _topic_weights(mixtures, topic_ids),
        "predictions": final_predictions(predicted, live),
        "matches": final_matches(matched, live, names.profiles),
    }
    tables = {name: _identified(table, live) for name, table in by_row.items()}
    tables["documents"] = documents = _documents(work, scored.analysed, live)
    rows = column(live, "row")
    tally = Tally(
        statuses=_counts(documents["status"]),
        languages=_counts(documents.filter(pc.field("status") == "ok")["language"]),
        topics=dict(
            zip(topic_ids, mixtures.weights[rows].sum(0, np.float64).tolist(), strict=True)
        ),
        labels=_counts(tables["predictions"]["label"]),
        matches=_counts(tables["matches"]["profile"]),
        words={"known": mixtures.known[rows].sum(), "unknown": mixtures.unknown[rows].sum()},
    )
    return Tables(tables={name: work.save(table) for name, table in tables.items()}, tally=tally)


def _documents(work: Workspace, analysed: Analysed, roll: pa.Table) -> pa.Table:
    segments = work.record(analysed.segments, Segments)
    stop = work.record(analysed.annotations, Annotations).lexicon.stop
    content = work.table(analysed.documents)
    words = np.diff(segments.document_starts)
    counted = np.cumulative_sum(~stop[segments.form], include_initial=True)
    empty = np.diff(counted[segments.document_starts]) == 0
    failed = np.asarray(pc.is_valid(content["reason"]))
    why_empty = np.where(words == 0, "It has no words.", "It has only stop words and numbers.")
    content = with_columns(
        content,
        language=pa.array(segments.languages, pa.string(), mask=failed),
        status=np.select([failed, empty], ["failed", "empty"], "ok"),
        reason=pc.coalesce(content["reason"], pa.array(why_empty, pa.string(), mask=~empty)),
        words=words,
    ).take(roll["row"])
    known = {name: roll[name] for name in ("id", "source", "snapshot")}
    return with_columns(content, **known).select(DOCUMENTS.names).cast(DOCUMENTS)


def _topic_weights(mixtures: Mixtures, ids: list[int]) -> pa.Table:
    """Return each document's topics, heaviest first. The slight ones' weight goes to the others."""
    weights = mixtures.weights.astype(np.float64)
    least = np.minimum(_LEAST_WEIGHT, weights.max(axis=1, initial=0, keepdims=True))
    documents, topics = np.nonzero((weights >= least) & (weights > 0))
    kept = weights[documents, topics]
    kept /= np.bincount(documents, kept)[documents]
    table = pa.table(
        {"document": documents, "topic": np.array(ids, np.int64)[topics], "weight": kept}
    )
    return table.sort_by([("document", "ascending"), ("weight", "descending")])


def _identified(table: pa.Table, roll: pa.Table) -> pa.Table:
    """Put ids in place of rows, and leave out the documents that have left the collection."""
    positions = first(column(table, "document").astype(np.int64), column(roll, "row"))
    rest = table.drop_columns("document").filter(positions >= 0)
    keys = roll.select(["id", "source"]).take(positions[positions >= 0])
    return pa.table([*keys.columns, *rest.columns], keys.column_names + rest.column_names)


def _counts(values: pa.ChunkedArray) -> dict[str, int]:
    return {row["values"]: row["counts"] for row in values.drop_null().value_counts().to_pylist()}
