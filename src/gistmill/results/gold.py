"""Reads the small tables in which a user says what is right: gold labels, phrases, corrections."""

from collections.abc import Iterator, Mapping, Sequence

from gistmill.errors import InputError
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.cells import split_list
from gistmill.readers.tables.columns import column_key
from gistmill.runs.ledger.corrections import Correction
from gistmill.storage.locations import file_system, open_file, shown

PHRASE_COLUMNS = ("keyphrases", "phrases", "keywords")
_YES = {"yes", "y", "true", "1", "да", "是"}
_NO = {"no", "n", "false", "0", "нет", "否"}
_IF_MISSING = 'Give another file, or withdraw it with {} "".'


def read_rows(url: str, *wanted: Sequence[str], remedy: str) -> Iterator[dict[str, str]]:
    """Yield a table's rows, which must have a column from each of the `wanted` lists.

    Headers are in lower case. `remedy` is what to do if there is no such file.
    """
    fs, path = file_system(url)
    if not fs.isfile(path):
        raise InputError(f"{shown(url)} does not exist, or is no file. {remedy}")
    with open_file(url) as file:
        for number, row in enumerate(registry.read_rows(file, shown(url), InputSettings())):
            for names in wanted if number == 0 else ():
                if not row.keys() & set(names):
                    quoted = " or ".join(f'"{name}"' for name in dict.fromkeys(names))
                    raise InputError(
                        f"{shown(url)} has no {quoted} column (found: {', '.join(row)}). "
                        "Rename the column."
                    )
            yield row


def first_header(row: Mapping[str, str], headers: Sequence[str]) -> str:
    """Return the first of the headers that a row has, or "" if it has none."""
    return next((header for header in headers if header in row), "")


def phrases_in(row: Mapping[str, str]) -> tuple[str, ...]:
    return split_list(row.get(first_header(row, PHRASE_COLUMNS), ""))


def read_corrections(url: str, named: InputSettings) -> list[Correction]:
    """Read rows of `id`, `label` and yes or no. With no column for that, every row says yes."""
    own = {
        column_key(named.id_column or "id"): "id",
        column_key(named.label_column or "label"): "label",
    }
    wanted = ([usual, header] for header, usual in own.items())
    rows = [
        {own.get(header, header): cell for header, cell in row.items()}
        for row in read_rows(url, *wanted, remedy=_IF_MISSING.format("--corrections"))
    ]
    others = dict.fromkeys(name for row in rows for name in row)
    others = {name: None for name in others if name not in ("id", "source", "label")}
    answers = {name: {row.get(name, "").strip().lower() for row in rows} for name in others}
    verdicts = [name for name in others if answers[name] & (_YES | _NO)]
    verdicts = [name for name in verdicts if name == "correct"] or verdicts
    if others and len(verdicts) != 1:
        raise InputError(
            f"{shown(url)} needs one column of yes or no (found: {', '.join(others)}). "
            'Name it "correct".'
        )
    corrections = []
    for row in rows:
        answer = row.get(verdicts[0], "").strip().lower() if verdicts else "yes"
        if answer not in _YES | _NO or not row.get("label", "").strip():
            raise InputError(
                f'The row for id "{row.get("id")}" in {shown(url)} needs a label, and yes or no.'
            )
        source = row.get("source", "").strip() or None
        label = row["label"].strip()
        corrections.append(Correction(row.get("id", "").strip(), source, label, answer in _YES))
    return corrections


def read_gold_phrases(url: str) -> dict[str, list[str]]:
    """Read each document's own phrases: a list in one cell, or a row for each."""
    gold: dict[str, list[str]] = {}
    for row in read_rows(url, ["id"], PHRASE_COLUMNS, remedy=_IF_MISSING.format("--gold-phrases")):
        if phrases := phrases_in(row):
            gold.setdefault(row.get("id", "").strip(), []).extend(phrases)
    return gold
