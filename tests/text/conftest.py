from typing import NamedTuple

import pytest

from gistmill.text.analysis import analyse
from gistmill.text.corpus import Boundary, Tag
from gistmill.text.settings import TextSettings


class Token(NamedTuple):
    form: str
    lemma: str
    term: str
    stop: bool
    tag: Tag
    boundary: Boundary
    start: int
    end: int


def _documents(corpus):
    entries = list(corpus.lexicon.entries())
    columns = (corpus.form, corpus.tag, corpus.boundary, corpus.start, corpus.end)
    tokens = [
        Token(*entries[form], Tag(tag), Boundary(boundary), start, end)
        for form, tag, boundary, start, end in zip(*(c.tolist() for c in columns), strict=True)
    ]
    starts = corpus.document_starts
    return [tokens[starts[row] : starts[row + 1]] for row in range(len(corpus))]


@pytest.fixture(scope="session")
def documents():
    """A function from a corpus to each document's list of tokens."""
    return _documents


@pytest.fixture(scope="session")
def corpus_of():
    """A function from texts and settings to their corpus."""
    return lambda texts, **settings: analyse([""] * len(texts), texts, TextSettings(**settings))


@pytest.fixture(scope="session")
def tokens(corpus_of):
    """A function from a text and settings to its tokens."""
    return lambda text, **settings: _documents(corpus_of([text], **settings))[0]


@pytest.fixture(scope="session")
def terms(tokens):
    """A function from a text and settings to the terms that count."""
    return lambda text, **settings: [t.term for t in tokens(text, **settings) if not t.stop]
