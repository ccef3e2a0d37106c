"""The `erase` command."""

from functools import partial
from typing import Annotated

import typer

from gistmill import STORE
from gistmill.cli import options
from gistmill.cli.running import execute
from gistmill.cli.terminal import errors, output, plain

_SHOWN_FILES = 5


def erase(
    deleted: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DELETED...]",
            help="Files or folders that you have deleted, whose documents are to be dropped first.",
            show_default=False,
        ),
    ] = None,
    store: options.Store = STORE,
    verbose: options.Verbose = False,
) -> None:
    """Remove every trace of what has left the collection or the examples.

    The models are fitted again, and earlier snapshots and runs are deleted.
    """
    from gistmill.runs.erasing import lingering_files, plan_erasure
    from gistmill.storage.garbage import remove_history, require_store
    from gistmill.storage.snapshots import snapshots
    from gistmill.storage.store import Store

    opened, count, notes = Store(store), 0, []
    require_store(opened)
    if snapshots(opened):
        make_plan = partial(plan_erasure, opened, deleted or ())
        summary = execute(store, make_plan, verbose, again="erase")
        count, notes = sum(summary.tally.statuses.values()), lingering_files(opened)
    # This imports Prefect, so it comes after the run has set up the log.
    from gistmill.flows.servers.history import erase_history

    erase_history(opened)  # first, since the store's records lead to some of Prefect's runs
    remove_history(opened, lambda run: errors.print(plain(f"Waiting for run {run} to end.")))
    output.print(f"Erased all that had left the collection. It has {count:,} documents.")
    for note in notes[:_SHOWN_FILES]:
        output.print("[yellow]Note:[/]", plain(note), soft_wrap=True)
    if (more := len(notes) - _SHOWN_FILES) > 0:
        output.print(f"{more:,} more files are like these.")
