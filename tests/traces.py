"""Looks for words in every file of a folder."""

import pyarrow.parquet as pq


def files_with(folder, words):
    """Return which of the words each file has, in any letter case and with Parquet unpacked."""
    found = {}
    for path in (own for own in folder.rglob("*") if own.is_file()):
        content = path.read_bytes()
        if content.startswith(b"PAR1"):
            content += repr(pq.read_table(path).to_pydict()).encode()
        content = (path.name.encode() + content).lower()
        if own := sorted(word for word in words if word.lower().encode() in content):
            found[str(path.relative_to(folder))] = own
    return found
