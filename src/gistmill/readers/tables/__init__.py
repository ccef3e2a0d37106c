"""Formats that hold a document in each row."""
