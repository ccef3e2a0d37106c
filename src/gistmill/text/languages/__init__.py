"""One module for each language, and its words in data files."""
