"""Formats that hold one document in a file."""
