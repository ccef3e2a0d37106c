"""Topic phrases from LDA and lexical chains."""
