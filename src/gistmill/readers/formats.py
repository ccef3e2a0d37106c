"""Which module reads a file of which suffix. Each is imported when a file first needs it.

A document format is a module with `extract(entry, settings) -> Content`, and a table format one
with `tables(entry, settings) -> list[Table]`.
"""

DOCUMENT_FORMATS = {
    "gistmill.readers.prose.plain": (".txt", ".text", ".rst", ""),
    "gistmill.readers.prose.markdown": (".md", ".markdown"),
    "gistmill.readers.prose.html": (".html", ".htm", ".xhtml"),
    "gistmill.readers.prose.word": (".docx", ".docm"),
    "gistmill.readers.prose.pdf": (".pdf",),
    "gistmill.readers.prose.office": (
        *(".doc", ".rtf", ".odt"),
        *(".pptx", ".pptm", ".ppsx", ".ppsm", ".ppt", ".pps", ".odp"),
    ),
}
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_FORMATS = {
    "gistmill.readers.tables.delimited": (".csv", ".tsv", ".tab"),
    "gistmill.readers.tables.json_rows": (".jsonl", ".json", ".ndjson"),
    "gistmill.readers.tables.parquet": (".parquet", ".pq"),
    "gistmill.readers.tables.spreadsheet": WORKBOOKS,
}
