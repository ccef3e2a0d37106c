"""Puts new documents into partitions, and merges small partitions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_hexdigest

from gistmill.runs.ledger.holdings import HOLDINGS, MEMBERS
from gistmill.runs.ledger.keys import column, conformed, with_columns
from gistmill.runs.ledger.labels import has_labels
from gistmill.runs.ledger.layout import divide
from gistmill.runs.step import Workspace
from gistmill.storage.manifest import Partition
from gistmill.storage.objects import Ref, Value, digest
from gistmill.storage.schemas import DOCUMENTS, TEXTS
from gistmill.storage.shards import Piece, Span, read_pieces
from gistmill.text.ideographs import HAN

_SIZES = pa.schema([HOLDINGS.field(name) for name in ("address", "size")])
_FROM_MEMBERS = ("id", "source", "snapshot")


class Layout(Value):
    new: list[Span]  # the addresses of each new partition
    revised: list[bool]  # whether each stored partition may have a document that changed or left


def lay_out(
    work: Workspace, members: list[Piece], stored: list[Span], first_new: int, capacity: int
) -> Layout:
    table = read_pieces(work.store, members, _SIZES, "address", Span()).sort_by("address")
    addresses, new = column(table, "address"), table.filter(pc.field("address") >= first_new)
    parts = (column(new, "address")[own] for own in divide(column(new, "size"), capacity))
    return Layout(
        new=[Span(low=own[0], high=own[-1]) for own in parts],
        revised=[np.ptp(addresses.searchsorted([own.low, own.high + 1])) > 0 for own in stored],
    )


def pack(
    work: Workspace, number: int, span: Span, members: list[Piece], texts: list[Piece]
) -> Partition:
    own = read_pieces(work.store, members, HOLDINGS, "address", span).sort_by("address")
    addresses, parts = column(own, "address"), [TEXTS.empty_table()]
    for piece in texts:
        rows = addresses[(addresses >= piece.low) & (addresses <= piece.high)] - piece.low
        parts += [work.table(piece.ref).take(rows)] if len(rows) else []
    content = pa.concat_tables(parts)
    content = with_columns(own, title=content["title"], text=content["text"])
    return new_partition(work, number, own, content)


def merge(work: Workspace, number: int, partitions: list[Partition]) -> Partition:
    members = pa.concat_tables(work.table(own.members) for own in partitions)
    documents = pa.concat_tables(work.table(own.documents) for own in partitions)
    order = np.argsort(column(members, "address"))
    return new_partition(work, number, members.take(order), documents.take(order))


def new_partition(work: Workspace, number: int, members: pa.Table, content: pa.Table) -> Partition:
    """Store documents that have no results yet."""
    partition = described(work, number, members, work.save(documents_table(members, content)))
    found = (pc.any(pc.match_substring_regex(content[name], HAN)).as_py() for name in TEXTS.names)
    return partition.model_copy(update={"chinese": any(found)})


def described(work: Workspace, number: int, members: pa.Table, documents: Ref) -> Partition:
    addresses, sizes = column(members, "address"), column(members, "size")
    labelled = members.filter(has_labels(members))
    return Partition(
        number=number,
        low=addresses[0],
        high=addresses[-1],
        members=work.save(conformed(members, MEMBERS)),
        documents=documents,
        rows=len(members),
        snapshot=column(members, "snapshot").max(),
        characters=sizes.sum(),
        texts=np.count_nonzero(sizes),
        labelled=len(labelled),
        text_digest=xxh3_64_hexdigest(column(members, "content").tobytes()),
        label_digest=digest(
            labelled.select(["address", "labels", "accepted", "rejected"]).to_pydict()
        ),
    )


def documents_table(members: pa.Table, content: pa.Table) -> pa.Table:
    """Return the `documents` table. What `content` lacks, such as the language, is null."""
    table = conformed(content, DOCUMENTS)
    has_no_words = pc.equal(table["words"], 0)
    why_empty = pc.if_else(has_no_words, "It has no words.", "It has only stop words and numbers.")
    why_empty = pc.if_else(pc.equal(table["status"], "empty"), why_empty, None)
    reason = pc.coalesce(members["failure"], members["problem"], why_empty)
    return with_columns(table, reason=reason, **{name: members[name] for name in _FROM_MEMBERS})
