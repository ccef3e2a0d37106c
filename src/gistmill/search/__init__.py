"""Ranking by cosine."""
