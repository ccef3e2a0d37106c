"""What `annotate` does: files in, and their rows out as in `annotated`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from gistmill.api.annotator import Annotator
from gistmill.api.memory import PARTITION_CHARACTERS
from gistmill.cli.terminal import errors, piped, plain
from gistmill.configuration import load_settings
from gistmill.errors import InputError, SettingsError
from gistmill.readers.document import Document
from gistmill.readers.settings import InputSettings
from gistmill.results.annotated import view
from gistmill.results.destination import inputs_of
from gistmill.results.export import Rows, write
from gistmill.results.formats import write_jsonl
from gistmill.results.model_file import ModelFile
from gistmill.results.snapshot import latest_snapshot
from gistmill.runs.checking import check_tables, fitting_columns
from gistmill.runs.exports import without_results
from gistmill.runs.ledger.holdings import as_table
from gistmill.runs.ledger.identity import holding_of
from gistmill.runs.ledger.keys import with_columns
from gistmill.runs.ledger.layout import ROW_COST
from gistmill.runs.listing import Found, list_inputs
from gistmill.runs.reading import documents_in
from gistmill.storage.locations import canonical

_FORGOTTEN = {"label_column", "encoding"}  # these were facts of other files


def annotate_files(
    inputs: list[str], model: str | None, store: str, given: dict[str, Any], output: str | None
) -> None:
    urls = list(map(canonical, inputs))
    if model:
        models, others = ModelFile.read(model), iter([canonical(model)])
    else:
        snapshot = latest_snapshot(store)
        models, others = ModelFile.of(snapshot), inputs_of(snapshot)
    files = list_inputs(urls, [canonical(model)] if model else [])
    own = _input_settings(given)
    wanted = InputSettings(**models.input.model_dump(exclude=_FORGOTTEN) | own)
    readings = [(file, _settings(file, file.url in urls, wanted, set(own))) for file in files]

    def rows(typed: bool) -> Rows:
        return view(_annotated(Annotator(models), _batches(readings, urls)), typed)

    if output:
        write(rows, output, chain((file.url for file in files), others))
        errors.print(plain(f"Wrote {output}"), soft_wrap=True)
    else:
        with rows(False) as reader, piped() as pipe:
            write_jsonl(reader, pipe)


def _input_settings(given: dict[str, Any]) -> dict[str, Any]:
    if others := [key for key in given if not key.startswith("input.")]:
        raise SettingsError(f"{others[0]} was fixed when the models were fitted. Set only input.*")
    return load_settings(None, given).input.model_dump(exclude_unset=True)


def _settings(file: Found, is_named: bool, wanted: InputSettings, given: set[str]) -> InputSettings:
    """Do without the models' columns that this table lacks. The user's own must be there."""
    with suppress(InputError):
        _, lacking = fitting_columns([file], {file.url}, wanted)
        wanted = InputSettings(**wanted.model_dump(exclude=lacking - given)) if lacking else wanted
    if is_named:
        check_tables([file], {file.url}, wanted)
    return wanted


def _batches(
    files: list[tuple[Found, InputSettings]], named: list[str]
) -> Iterator[list[tuple[Document, str]]]:
    """Yield documents with their files' URLs, a partition's worth at a time."""
    batch, size = [], 0
    for file, settings in files:
        documents = documents_in(file.url, file.name, settings)
        # Results that merely lie in a folder are taken for an earlier output.
        for document in without_results(documents, is_own=file.url not in named):
            batch.append((document, file.url))
            if (size := size + len(document.text) + ROW_COST) >= PARTITION_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def _annotated(
    annotator: Annotator, batches: Iterable[list[tuple[Document, str]]]
) -> Iterator[pa.Table]:
    done = 0
    for batch in batches:
        titles, texts = [own.title for own, _ in batch], [own.text for own, _ in batch]
        cells = as_table([holding_of(*own) for own in batch])
        results = annotator.results(titles, texts, failure=cells["failure"].to_pylist())
        yield with_columns(
            cells,
            **dict(zip(results.column_names, results.columns, strict=True)),
            id=cells["own_id"],
            source=cells["url"],
            title=titles,
            text=texts,
            position=np.arange(done, done := done + len(batch)),
        )
