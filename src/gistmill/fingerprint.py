"""Hashes of the installed code, so that nothing which other code computed is taken for current."""

import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from xxhash import xxh3_64

PACKAGE = Path(__file__).parent
READING_CODE = ("readers", "text", "kernels", "runs", "tasks")
READING_LIBRARIES = (
    *("chardet", "lxml", "markdown-it-py", "pyarrow", "pypdfium2"),
    *("python-calamine", "python-dateutil", "textblob", "pymorphy3", "pymorphy3-dicts-ru"),
    *("firecrawl-anydoc", "office-oxide", "webencodings"),
)
"""The distributions that can change what a file is read as."""
LIBRARIES = (
    *READING_LIBRARIES,
    *("gensim", "jax", "jaxlib", "llvmlite", "nltk", "numba", "numpy", "optax", "py3langid"),
    *("pystemmer", "rjieba", "scikit-learn", "scipy"),
)
"""The distributions that can change a result."""


@cache
def code_version() -> str:
    """Return a hash of all that results depend on: gistmill's code and data, and its libraries."""
    return _version([own for own in PACKAGE.iterdir() if own.name != "cli"], LIBRARIES)


@cache
def reading_version() -> str:
    """Return a hash of the part of it that turns files into documents."""
    return _version([PACKAGE / part for part in READING_CODE], READING_LIBRARIES)


def hash_files(paths: Iterable[Path]) -> str:
    """Return a hash of these files of the package, and of all in these folders."""
    state = xxh3_64()
    for path in sorted(paths):
        if path.name.startswith((".", "__pycache__")):
            continue
        content = hash_files(path.iterdir()).encode() if path.is_dir() else path.read_bytes()
        state.update(f"{path.name} {len(content)} ".encode() + content)
    return state.hexdigest()


def _version(paths: list[Path], libraries: Iterable[str]) -> str:
    python = sys.version_info[:2]  # which brings its own Unicode tables
    versions = [metadata.version(library) for library in libraries]
    return xxh3_64(repr([hash_files(paths), python, versions]).encode()).hexdigest()
