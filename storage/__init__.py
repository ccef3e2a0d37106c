"""The store: immutable Parquet objects and numbered manifests."""
