"""Word vectors, semantic signatures and hybrid feature selection."""
