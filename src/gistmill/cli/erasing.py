"""The `erase` command."""

from gistmill.cli import options
from gistmill.cli.running import execute
from gistmill.cli.terminal import command_line, errors, output, plain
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
    remove_history(opened, lambda run: errors.print(plain(f"Waiting for run {run} to end.")))
    count = sum(summary.tally.statuses.values())
    output.print(f"Erased all that had left the collection. It has {count:,} documents.")
    if files := unpruned_files(opened):
        note = f"Files that are gone or have lost rows, but have not been pruned: {files:,}."
        remedy = "To erase their documents too, first use:"
        prune = command_line(store, "run", "--prune")
        output.print("[yellow]Note:[/]", note, remedy, prune, soft_wrap=True)
