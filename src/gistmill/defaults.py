"""Defaults that the command line and the Python API share."""

STORE = "gistmill-store"
