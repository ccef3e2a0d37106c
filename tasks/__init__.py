"""Pipeline steps: store keys in, store keys out."""
