"""Scores on public corpora. Each module has `main(data)`, which prints Markdown tables."""
