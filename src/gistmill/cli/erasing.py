"""The `erase` command."""

from gistmill.cli import options
from gistmill.cli.running import execute
from gistmill.cli.terminal import command_line, output, plain
from gistmill.defaults import STORE


def erase(store: options.Store = STORE, verbose: options.Verbose = False) -> None:
    """Remove every trace of what has left the collection or the examples.

    Documents leave with `run --prune`. The models are fitted again, and earlier snapshots and
    runs are deleted.
    """
    from gistmill.storage.garbage import remove_history
    from gistmill.storage.store import Store
    from gistmill.tasks.erasing import plan_erasure, unpruned_files

    opened = Store(store)
    summary = execute(store, plan_erasure(opened), verbose, again="erase")
    from gistmill.flows.history import erase_history

    erase_history(opened)  # first, since the store's records lead to some of Prefect's runs
    remove_history(opened)
    kept = sum(summary.tally.statuses.values())
    output.print(
        plain(
            f"Erased all that had left {opened}. It holds {kept:,} documents, in snapshot {summary.snapshot}."
        ),
        soft_wrap=True,
    )
    if count := unpruned_files(opened):
        output.print(
            f"[yellow]Note:[/] Files that are gone or have lost rows, and whose documents are still in the collection: {count:,}. "
            "To erase those too, first use:",
            command_line(store, "run", "--prune"),
            soft_wrap=True,
        )
