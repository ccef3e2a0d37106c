"""The *ledger*: which documents a collection holds, which files brought them, and where they are.

It is two tables, which `files.py` and `holdings.py` define.
"""
