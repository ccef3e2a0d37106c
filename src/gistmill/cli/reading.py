"""The commands that read a store."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated

import typer

from gistmill import STORE
from gistmill.cli import options, searching
from gistmill.cli.searching import Id, Json, Source
from gistmill.cli.terminal import errors, output, piped, plain, print_json
from gistmill.readers.formats import OUTPUT_SUFFIXES, one_of

_TableFile = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="FILE", help=f"A {one_of(OUTPUT_SUFFIXES)}."),
]


def export(
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="annotated (your rows, with the results as new columns), documents, phrases, "
            "chains, topics, document_topics, predictions, matches, features or metrics. "
            "Or model: the fitted models as one file, for `annotate --model`.",
        ),
    ],
    file: _TableFile = None,
    since: Annotated[
        int | None,
        typer.Option(min=0, metavar="SNAPSHOT", help="Only documents added or changed after it."),
    ] = None,
    store: options.Store = STORE,
) -> None:
    """Write a result table to a file, or as JSON Lines to stdout."""
    from gistmill.results.export import export, open_table
    from gistmill.results.formats import write_jsonl
    from gistmill.results.snapshot import latest_snapshot

    snapshot = latest_snapshot(store)
    if file is not None:
        export(snapshot, table, file, since)
        done = f"Wrote {table} of snapshot {snapshot.manifest.snapshot} to {file}"
        errors.print(plain(done), soft_wrap=True)
    else:
        with open_table(snapshot, table, since) as rows, piped() as pipe:
            write_jsonl(rows, pipe)


def annotate(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs or URLs.")
    ],
    model: Annotated[
        str | None, typer.Option(metavar="FILE", help="From `export model`, in place of a store.")
    ] = None,
    file: _TableFile = None,
    id_column: options.IdColumn = None,
    text_columns: options.TextColumns = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="input.KEY=VALUE", help="How to read. Repeatable."),
    ] = None,
    store: options.Store = STORE,
) -> None:
    """Apply the stored models to new documents, with no server and no change to the store."""
    from gistmill.cli.annotating import annotate_files
    from gistmill.configuration import parse_assignments

    columns = {"input.id_column": id_column, "input.text_column": text_columns}
    given = parse_assignments(assignments or ()) | {key: own for key, own in columns.items() if own}
    annotate_files(inputs, model, store, given, file)


def show(
    id: Id, source: Source = None, as_json: Json = False, store: options.Store = STORE
) -> None:
    """Show one document's phrases, topics and labels, and the reason for each."""
    from gistmill.api.store import open_store
    from gistmill.cli.document import print_document

    explanation = open_store(store).show(id, source)
    if as_json:
        print_json(asdict(explanation))
    else:
        print_document(explanation)


def evaluate(
    gold: Annotated[
        str, typer.Argument(metavar="GOLD", help="A table of ids, with labels or keyphrases.")
    ],
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only rows with this in their split column.")
    ] = None,
    source: Source = None,
    as_json: Json = False,
    store: options.Store = STORE,
) -> None:
    """Score the stored labels or phrases against the right ones."""
    from gistmill.cli.scores import print_evaluation
    from gistmill.results.catalogue import Catalogue
    from gistmill.results.evaluation import evaluate
    from gistmill.results.snapshot import latest_snapshot

    evaluation = evaluate(Catalogue(latest_snapshot(store)), gold, split, source)
    if as_json:
        print_json(asdict(evaluation))
    else:
        print_evaluation(evaluation)


def report(
    file: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default report.html in the store."),
    ] = None,
    store: options.Store = STORE,
) -> None:
    """Write the HTML report, and print its path."""
    from gistmill.results.destination import destination, inputs_of
    from gistmill.results.snapshot import latest_snapshot
    from gistmill.storage.locations import canonical, shown
    from gistmill.storage.store import REPORT
    from gistmill.web.page import render_report

    snapshot = latest_snapshot(store)
    url = canonical(file or f"{snapshot.store.url}/{REPORT}")
    with destination(url, inputs_of(snapshot)) as page:
        page.write(render_report(snapshot).encode())
    output.print(plain(shown(url)), soft_wrap=True)


COMMANDS: list[Callable[..., None]] = [
    export,
    annotate,
    show,
    searching.search,
    searching.similar,
    evaluate,
    report,
]
