"""The small tables that steer a run: corrections and gold phrases."""

from collections.abc import Iterator, Sequence

from gistmill.errors import InputError
from gistmill.ledger.corrections import Correction
from gistmill.readers import registry
from gistmill.readers.settings import InputSettings
from gistmill.storage.locations import file_system, shown

_YES = {"yes", "y", "true", "1", "да", "是"}
_NO = {"no", "n", "false", "0", "нет", "否"}
PHRASE_COLUMNS = ("keyphrases", "phrases", "keywords")


def read_corrections(url: str) -> list[Correction]:
    """Read rows of `id`, `label` and yes or no. With no column for that, every row says yes."""
    rows = list(_rows(url, ["id"], ["label"]))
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
    for row in _rows(url, ["id"], PHRASE_COLUMNS):
        cell = next((row[name] for name in PHRASE_COLUMNS if name in row), "")
        if phrases := registry.split_list(cell):
            gold.setdefault(row.get("id", "").strip(), []).extend(phrases)
    return gold


def _rows(url: str, *wanted: Sequence[str]) -> Iterator[dict[str, str]]:
    """Yield a table's rows, which must have a column from each of the `wanted` lists."""
    fs, path = file_system(url)
    if not fs.isfile(path):
        raise InputError(f"{shown(url)} does not exist. Give another file, or use --forget.")
    with fs.open(path, "rb") as file:
        for number, row in enumerate(registry.read_rows(file, shown(url), InputSettings())):
            for names in wanted if number == 0 else ():
                if not row.keys() & set(names):
                    raise InputError(
                        f'{shown(url)} has no "{names[0]}" column (found: {", ".join(row)}). '
                        "Rename the column."
                    )
            yield row
