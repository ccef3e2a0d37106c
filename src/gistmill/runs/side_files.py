"""The small tables that steer a run: corrections and gold phrases."""

from gistmill.errors import InputError
from gistmill.readers.settings import InputSettings
from gistmill.readers.tables.columns import column_key
from gistmill.results.gold import PHRASE_COLUMNS, phrases_in, read_rows
from gistmill.runs.ledger.corrections import Correction
from gistmill.storage.locations import shown

_YES = {"yes", "y", "true", "1", "да", "是"}
_NO = {"no", "n", "false", "0", "нет", "否"}
_IF_MISSING = 'Give another file, or withdraw it with {} "".'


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
