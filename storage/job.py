"""What a store remembers of a run's command, so that a bare `run` repeats it."""

from typing import Any

from gistmill.storage.objects import Model


class Job(Model):
    """Locations are canonical URLs, and `config` is an absolute path."""

    inputs: tuple[str, ...] = ()
    source: str | None = None
    examples: tuple[str, ...] = ()
    corrections: str | None = None
    gold_phrases: str | None = None
    output: str | None = None
    config: str | None = None
    overrides: dict[str, Any] = {}
