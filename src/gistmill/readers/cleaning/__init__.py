"""From the lines and blocks of any format to a title and paragraphs, without boilerplate."""
