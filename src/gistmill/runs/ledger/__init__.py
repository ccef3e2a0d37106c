"""Which documents a collection holds, which files brought them, and where they are kept."""
