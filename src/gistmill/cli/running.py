"""The commands that run the pipeline once: `run`, `demo` and `retry`."""

import signal
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from gistmill import STORE
from gistmill.cli import options
from gistmill.cli.terminal import command_line, errors, output, set_up_log

if TYPE_CHECKING:
    from gistmill.runs.jobs import Request
    from gistmill.storage.plan import Plan
    from gistmill.tasks.summary import Summary


def run(
    context: typer.Context,
    inputs: options.Inputs = None,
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
    """Find the topics, phrases and labels of new and changed documents."""
    _run(store, lambda: options.request_of(context.params), verbose)


def demo(
    store: Annotated[str, typer.Option(metavar="URL", help="Where to put it.")] = "gistmill-demo",
    assignments: options.Assignments = None,
    workers: options.Workers = None,
    verbose: options.Verbose = False,
) -> None:
    """Run every method on 300 news stories."""
    from gistmill.cli.demo import demo_request
    from gistmill.configuration import parse_assignments

    settings = parse_assignments(assignments or ()) | {"run.workers": workers}
    request = demo_request(store, settings)
    errors.print("Reading gensim's copy of the Lee news corpus, with model-labelled examples.")
    _run(store, lambda: request, verbose)


def retry(
    name: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="By default the last run that failed.")
    ] = None,
    task: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Also redo this task, such as lda or phrases-003."),
    ] = None,
    store: options.Store = STORE,
    verbose: options.Verbose = False,
) -> None:
    """Redo what failed, or one task and what depends on it."""
    from gistmill.runs.retrying import plan_retry
    from gistmill.storage.snapshots import require_manifest
    from gistmill.storage.store import Store

    if plan := plan_retry(Store(store), name, task):
        _print_run(store, lambda: plan, verbose, one_off=True)
    else:
        require_manifest(Store(store))
        output.print("No run is waiting for a retry.")


def _run(store: str, make_request: Callable[[], Request], verbose: bool) -> None:
    def plan() -> Plan:
        from gistmill.runs.attempts import recording_refusal
        from gistmill.runs.jobs import plan_request
        from gistmill.storage.store import Store

        opened, request = Store(store), make_request()
        with recording_refusal(opened):
            return plan_request(opened, request)

    _print_run(store, plan, verbose)


def _print_run(
    store: str, make_plan: Callable[[], Plan], verbose: bool, one_off: bool = False
) -> None:
    summary = execute(store, make_plan, verbose, one_off)
    from gistmill.cli.summary import print_summary

    print_summary(summary, store)


def execute(
    store: str,
    make_plan: Callable[[], Plan],
    verbose: bool,
    one_off: bool = False,
    again: str = "retry",
) -> Summary:
    """`again` is the command that goes on after a failure."""
    from gistmill.flows.servers.connection import start_server

    set_up_log(verbose)
    with start_server() as server:  # which takes longest, so the run is planned meanwhile
        from gistmill.cli.progress import progress_bars
        from gistmill.flows.faults import TaskFailed
        from gistmill.flows.launch import launch
        from gistmill.storage.store import Store

        plan, command = make_plan(), command_line(store, again)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with progress_bars():
                return launch(Store(store), plan, server, one_off)
        except TaskFailed as error:
            raise TaskFailed(
                f"{error} Finished tasks are kept. When it is mended: {command}"
            ) from error
        except KeyboardInterrupt:
            errors.print("Stopped. Finished tasks are kept. To go on:", command, soft_wrap=True)
            raise typer.Exit(130) from None
