"""Reads a store: its tables, exports, search and explanations. It needs no Prefect or Dask."""
