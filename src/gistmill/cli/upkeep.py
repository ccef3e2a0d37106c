"""The commands that look after a store: `status`, `gc` and `settings`."""

import json
from itertools import islice
from typing import Annotated

import typer

from gistmill import STORE
from gistmill.cli import options
from gistmill.cli.terminal import command_line, output, plain

_SHOWN_RUNS = 10


def status(store: options.Store = STORE) -> None:
    """Show the store and its last runs."""
    from gistmill.cli.summary import collection_facts, print_facts
    from gistmill.storage.leases import live_holders
    from gistmill.storage.locations import shown
    from gistmill.storage.plan import unfinished_runs
    from gistmill.storage.runs import recent_runs, remembered_job
    from gistmill.storage.snapshots import latest_manifest, require_manifest
    from gistmill.storage.store import Store

    opened = Store(store)
    runs = list(islice(recent_runs(opened), _SHOWN_RUNS))
    latest = latest_manifest(opened) if runs else require_manifest(opened)
    job = remembered_job(opened)
    facts = {"Store": str(opened), "Inputs": ", ".join(map(shown, job.inputs))}
    remembered = job.model_dump(exclude={"inputs", "overrides"}, exclude_defaults=True)
    if remembered := remembered | job.overrides:
        facts["Options"] = ", ".join(f"{key}={_json(value)}" for key, value in remembered.items())
    if latest:
        facts["Snapshot"] = f"{latest.snapshot}, of {latest.created.astimezone():%Y-%m-%d %H:%M %Z}"
        facts |= collection_facts(latest.tally, latest.settings.filter.labels)
        generation = latest.models.generation
        facts["Models"] = (
            f"{len(generation.ids)} topics, fitted on {generation.documents:,} "
            f"documents; {generation.drift:,} changed since"
        )
        facts["Partitions"] = f"{len(latest.documents.partitions):,}"
    print_facts(facts)

    live, unfinished = live_holders(opened), unfinished_runs(opened)
    output.print(f"\n[bold]{'Run':<23} {'State':<10} {'Seconds':>7}  Outcome[/]")
    for run in runs:
        state = "killed" if run.state == "running" and run.id not in live else run.state
        seconds = "" if run.seconds is None else f"{run.seconds:.0f}"
        outcome = run.error or (f"snapshot {run.snapshot}" if run.snapshot else "")
        output.print(plain(f"{run.id:<23} {state:<10} {seconds:>7}  {outcome}"), soft_wrap=True)
    if waiting := [run for run in unfinished if run not in live]:
        output.print("\nTo go on:", command_line(store, "retry", waiting[-1]), soft_wrap=True)


def gc(
    store: options.Store = STORE,
    keep: Annotated[int, typer.Option(min=1, metavar="N", help="Snapshots to keep.")] = 3,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count.")] = False,
) -> None:
    """Remove the objects that no kept snapshot and no unfinished run uses."""
    from rich.filesize import decimal

    from gistmill.storage.garbage import collect_garbage
    from gistmill.storage.store import Store

    sweep = collect_garbage(Store(store), keep, dry_run)
    kept = ", ".join(map(str, sweep.snapshots)) or "none"
    output.print(
        f"{'Would remove' if dry_run else 'Removed'} {sweep.objects:,} objects "
        f"({decimal(sweep.size)}). Kept snapshots: {kept}."
    )


def settings(
    store: options.Store = STORE,
    config: options.Config = None,
    assignments: options.Assignments = None,
) -> None:
    """Print every setting, with the value that the next run would use."""
    from functools import reduce

    from gistmill.configuration import described_settings, load_settings, parse_assignments
    from gistmill.runs.jobs import Request, join
    from gistmill.storage.runs import remembered_job
    from gistmill.storage.store import Store

    request = Request(config=config, settings=parse_assignments(assignments or ()))
    job = join(remembered_job(Store(store)), request)
    values = load_settings(job.config, job.overrides)
    for key, description in described_settings():
        value = _json(reduce(getattr, key.split("."), values))
        output.print(plain(f"# {description}", "dim"), soft_wrap=True)
        unset = "# " if value == "null" else ""
        output.print(plain(f"{unset}{key} = {value}"), end="\n\n", soft_wrap=True)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
