"""The two consoles: results go to stdout, and progress and errors to stderr."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from rich.console import Console
from rich.text import Text

from gistmill import STORE

output = Console(highlight=False, emoji=False)
errors = Console(stderr=True, highlight=False, emoji=False)

_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+"
)


def set_up_log(verbose: bool) -> None:
    """Call this before Prefect is imported, which reads the variable then."""
    if not verbose:
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")


def plain(value: object, style: str = "") -> Text:
    """Return a user's text on one line, in which neither markup nor a control code has effect."""
    return Text(_UNPRINTABLE.sub(" ", str(value)), style)


def command_line(store: str, *words: str) -> Text:
    """Return a command that can be pasted into a shell."""
    return plain(shlex.join(["gistmill", *words, *(["--store", store] if store != STORE else [])]))


@contextmanager
def piped() -> Iterator[BinaryIO]:
    try:
        yield sys.stdout.buffer
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes stdout again as it exits, and would report the pipe then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_json(value: object) -> None:
    from gistmill.results.formats import json_lines

    with piped() as pipe:
        pipe.write(json_lines([value]))
