"""The commands that read a store."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
