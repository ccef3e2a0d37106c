"""Classifiers and filters."""
