"""What joins the rows of two result tables."""

import pyarrow as pa
import pyarrow.compute as pc


def document_keys(table: pa.Table) -> pa.Array:
    """Return each row's id and source as one string. Two sources may use the same id."""
    return pc.binary_join_element_wise(table["id"], table["source"], "\0").combine_chunks()
