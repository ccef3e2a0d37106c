"""HTML: its tree, the part of a page that is its content, and the blocks in it."""
