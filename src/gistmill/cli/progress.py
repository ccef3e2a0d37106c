"""Progress bars, fed by the flow's log records."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TimeElapsedColumn

from gistmill.cli.terminal import errors

_START = "Starting Prefect and Dask"


class _Bars(logging.Handler):
    def __init__(self, display: Progress) -> None:
        super().__init__()
        self._display = display
        self._bars: dict[str, TaskID] = {}
        self._start = display.add_task(_START, total=None)

    def emit(self, record: logging.LogRecord) -> None:
        title = record.getMessage()
        if title not in self._bars:
            self._display.update(self._start, total=1, completed=1)
            self._bars[title] = self._display.add_task(title, total=1)
            if not errors.is_terminal:
                errors.print(title)
        self._display.update(self._bars[title], completed=vars(record)["progress"])


@contextmanager
def progress_bars() -> Iterator[None]:
    """In a terminal, show a bar for each stage. Elsewhere, print a line as each begins."""
    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    display = Progress(
        *columns,
        console=errors,
        transient=True,
        refresh_per_second=4,
        disable=not errors.is_terminal,
    )
    logger, bars = logging.getLogger("gistmill.progress"), _Bars(display)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.addHandler(bars)
    try:
        with display:
            yield
    finally:
        logger.removeHandler(bars)
