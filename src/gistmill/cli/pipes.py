"""Output for other programs: UTF-8 on stdout, whose reader may stop when it has seen enough."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO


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
