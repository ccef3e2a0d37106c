"""Texts as vectors: term counts, grams, word vectors and signatures."""
