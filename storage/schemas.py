"""The columns of the stored tables."""

import pyarrow as pa

_KEY = [("id", pa.string()), ("source", pa.string())]
_STRINGS = pa.list_(pa.string())

TEXTS = pa.schema({"title": pa.string(), "text": pa.string()})

DOCUMENTS = pa.schema(
    [
        *_KEY,
        ("title", pa.string()),
        ("language", pa.string()),
        ("status", pa.string()),
        ("reason", pa.string()),
        ("date", pa.timestamp("us")),
        ("words", pa.int64()),
        ("snapshot", pa.int64()),
        ("text", pa.string()),
        # A row's cells as a JSON object, in which the cell that equals `text` is null.
        ("original", pa.string()),
        ("label_column", pa.string()),
        ("sender", pa.string()),
        # The text's headings, table rows and code listings, as a JSON array.
        ("spans", pa.string()),
        # The type of each of a row's cells that is not plain text, as a JSON object. Null in CSV.
        ("types", pa.string()),
    ]
)
TOPICS = pa.schema(
    [
        ("topic", pa.int64()),
        ("name", pa.string()),
        ("words", _STRINGS),
        ("phrases", _STRINGS),
        ("share", pa.float64()),
        ("coherence", pa.float64()),
    ]
)

BY_DOCUMENT = ("documents", "phrases", "chains", "document_topics", "predictions", "matches")
"""The tables that have a file for each partition. The others have one file, or none."""
TABLES = (*BY_DOCUMENT, "topics", "features", "metrics")
