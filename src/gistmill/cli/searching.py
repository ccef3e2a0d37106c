"""The commands that rank documents: `search` and `similar`."""

from dataclasses import asdict
from typing import Annotated, Any, cast

import typer
from rich.text import Text

from gistmill import STORE
from gistmill.cli import options
from gistmill.cli.terminal import errors, output, plain, print_json
from gistmill.errors import InputError
from gistmill.results.hits import Hit, Hits, SearchOptions, SpaceName

Id = Annotated[str, typer.Argument(metavar="ID", help="A document's id.")]
Source = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which file, if several have the same id.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_Space = Annotated[
    SpaceName, typer.Option(help="lsa and signature also find texts with no word in common.")
]
_Label = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only documents with this label or profile.")
]
_Topic = Annotated[
    str | None, typer.Option(metavar="ID|NAME", help="Only documents that this topic leads.")
]
_Within = Annotated[str | None, typer.Option(metavar="NAME", help="Only documents of a saved set.")]
_Save = Annotated[
    str | None, typer.Option(metavar="NAME", help="Save all that are found, or --limit of them.")
]
_Limit = Annotated[
    int | None, typer.Option("--limit", "-n", min=1, metavar="N", help="How many; by default 10.")
]


def search(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[QUERY]", help="Words, or a whole text.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="Take the query from a text, PDF or docx.")
    ] = None,
    limit: _Limit = None,
    space: _Space = "tfidf",
    label: _Label = None,
    topic: _Topic = None,
    within: _Within = None,
    save: _Save = None,
    as_json: Json = False,
    store: options.Store = STORE,
) -> None:
    """Find the documents that are most like a query."""
    if not words and file is None:
        raise InputError("There is no query. Give some words, or --file PATH.")
    query = " ".join([*(words or ()), *([] if file is None else _texts_in(file))])
    from gistmill.api.store import open_store

    chosen = _search_options(context.params)
    _print_hits(open_store(store).search(query, **chosen), chosen, as_json)


def similar(
    context: typer.Context,
    id: Id,
    source: Source = None,
    limit: _Limit = None,
    space: _Space = "tfidf",
    label: _Label = None,
    topic: _Topic = None,
    within: _Within = None,
    save: _Save = None,
    as_json: Json = False,
    store: options.Store = STORE,
) -> None:
    """Find the documents that are most like one of them."""
    from gistmill.api.store import open_store

    chosen = _search_options(context.params)
    _print_hits(open_store(store).similar(id, source, **chosen), chosen, as_json)


def _search_options(arguments: dict[str, Any]) -> SearchOptions:
    return cast(SearchOptions, {name: arguments[name] for name in SearchOptions.__annotations__})


def _texts_in(location: str) -> list[str]:
    from gistmill.readers.settings import InputSettings
    from gistmill.runs.reading import documents_in
    from gistmill.storage.locations import canonical

    documents = list(documents_in(canonical(location), location, InputSettings()))
    if reasons := [document.reason for document in documents if document.reason]:
        raise InputError(reasons[0])
    return [f"{document.title}\n\n{document.text}\n\n" for document in documents]


def _print_hits(hits: Hits, chosen: SearchOptions, as_json: bool) -> None:
    if as_json:
        print_json(list(map(asdict, hits)))
    else:
        several = len({hit.source for hit in hits}) > 1
        for hit in hits:
            _print_hit(hit, with_source=several)
    said = f"Showing {len(hits):,} of {hits.total:,} found." if hits else "No document was found."
    if (name := chosen.get("save")) is not None:
        said += f' Saved {len(hits) if chosen.get("limit") else hits.total:,} as "{name}".'
    errors.print(plain(said, "dim"), soft_wrap=True)


def _print_hit(hit: Hit, with_source: bool) -> None:
    head = [Text(f"{hit.score:.3f}", "dim"), plain(hit.id, "cyan"), plain(hit.title, "bold")]
    if with_source and (file := hit.source.rpartition("/")[2]) not in hit.id:
        head.append(plain(f"({file})", "dim"))
    output.print(Text("  ").join(filter(None, head)), soft_wrap=True)
    passage, done = Text(), 0
    for start, end in hit.highlights:
        passage += plain(hit.snippet[done:start])
        passage.append(plain(hit.snippet[max(start, done) : end], "bold yellow"))
        done = max(done, end)
    for line in (passage + plain(hit.snippet[done:])).wrap(output, max(20, output.width - 7)):
        line.rstrip()
        output.print(Text(" " * 7) + line, soft_wrap=True)
    output.print()
