"""What `evaluate` prints."""

from collections.abc import Sequence

from rich.table import Table

from gistmill.cli.terminal import output, plain
from gistmill.methods.phrases.evaluation import PhraseScores
from gistmill.results.evaluation import Evaluation, LabelScores, Scores
from gistmill.text.languages.names import language_name


def print_evaluation(evaluation: Evaluation) -> None:
    output.print(f"Gold rows: {evaluation.rows:,}")
    if evaluation.missing:
        output.print(f"Left out, as the store has no such id: {evaluation.missing:,}")
    if evaluation.labels:
        _print_labels(evaluation.labels)
    if evaluation.phrases:
        _print_phrases(evaluation.phrases)


def _print_labels(scores: LabelScores) -> None:
    output.print(f"\nDocuments scored on labels: {scores.documents:,}")
    if scores.given:
        output.print(f"Left out, as examples or corrected documents: {scores.given:,}")
    if scores.copies:
        output.print(f"Scored, though an example has the same text: {scores.copies:,}")
    for heading, rows in (("Label", scores.predictions), ("Filter", scores.matches)):
        if rows:
            output.print("", _label_table(heading, rows))


def _label_table(heading: str, rows: Scores) -> Table:
    table = _table(heading, ["Precision", "Recall", "F1", "Support"])
    for row in sorted(rows, key=lambda row: row["average"] is None):
        name = row["label"] or f"{row['average']} average"
        if row["language"]:
            name += f", {language_name(row['language'])}"
        measures = (f"{row[measure]:.1%}" for measure in ("precision", "recall", "f1"))
        style = "bold" if row["average"] else None
        table.add_row(plain(name), *measures, f"{row['support']:,}", style=style)
    return table


def _print_phrases(scores: PhraseScores) -> None:
    output.print(f"\nDocuments scored on phrases: {scores.documents:,}")
    if scores.without_predictions:
        output.print(f"Scored as zero, having no phrases: {scores.without_predictions:,}")
    table = _table("Phrases", ["Precision", "Recall", "F1"])
    for cutoff in scores.f1:
        measures = (f"{own[cutoff]:.2f}%" for own in (scores.precision, scores.recall, scores.f1))
        table.add_row(f"@{cutoff}", *measures)
    output.print("", table)


def _table(heading: str, numbers: Sequence[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(heading, overflow="fold")
    for header in numbers:
        table.add_column(header, justify="right")
    return table
