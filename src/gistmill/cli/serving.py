"""The commands that keep running: `serve` and `ui`."""

import signal
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from gistmill import STORE
from gistmill.cli import options
from gistmill.cli.terminal import errors, plain, set_up_log

if TYPE_CHECKING:
    from gistmill.tasks.summary import Summary

Port = Annotated[int, typer.Option(min=0, max=65535, help="The UI's port, on 127.0.0.1.")]


def serve(
    context: typer.Context,
    inputs: options.Inputs = None,
    cron: Annotated[str, typer.Option(metavar="EXPR", help="When to run.")] = "0 * * * *",
    timezone: Annotated[str, typer.Option(metavar="ZONE", help="The zone of --cron.")] = "UTC",
    port: Port = 4200,
    store: options.Store = STORE,
    config: options.Config = None,
    assignments: options.Assignments = None,
    output: options.Output = None,
    forget: options.Forget = False,
    verbose: options.Verbose = False,
    id_column: options.IdColumn = None,
    text_columns: options.TextColumns = None,
    label_column: options.LabelColumn = None,
    source: options.Source = None,
    examples: options.Examples = None,
    method: options.Method = None,
    filters: options.Filters = None,
    corrections: options.Corrections = None,
    gold_phrases: options.GoldPhrases = None,
    refit: options.Refit = False,
    prune: options.Prune = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Run on a schedule, with the Prefect UI."""
    set_up_log(verbose)
    from gistmill.flows.schedule import serve_job
    from gistmill.storage.store import Store

    def announce(address: str) -> None:
        errors.print(
            plain(f"Running at {cron} ({timezone}). Prefect UI: {address}"), soft_wrap=True
        )

    request = options.request_of(context.params)
    serve_job(Store(store), request, cron, timezone, port, announce, _print_outcome)


def ui(port: Port = 4200, store: options.Store = STORE) -> None:
    """Open the Prefect UI on past runs."""
    from gistmill.flows.servers.connection import connected, start_server, ui_address
    from gistmill.storage.store import Store

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with start_server(port, ui=True) as service, connected(service) as is_own:
        from gistmill.flows.servers.history import mark_dead_runs

        mark_dead_runs(Store(store))
        print(f"Prefect UI: {ui_address()}", flush=True)
        if service and is_own:
            service.wait()


def _print_outcome(outcome: Summary | str) -> None:
    now = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
    if isinstance(outcome, str):
        errors.print(plain(now), "[bold red]Error:[/]", plain(outcome), soft_wrap=True)
        return
    changes = outcome.changes
    counts = f"{changes.added:,} added, {changes.updated:,} updated, {changes.removed:,} removed"
    news = f"snapshot {outcome.snapshot}: {counts}" if outcome.computed else "nothing new"
    news += f"; the topics were fitted again, as {outcome.refit}" if outcome.refit else ""
    print(now, news if outcome.snapshot else "waiting for files", flush=True)
