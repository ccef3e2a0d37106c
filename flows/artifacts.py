"""A run's summary as Markdown artifacts in the Prefect UI."""

import re
from collections.abc import Iterable, Sequence

from prefect.artifacts import create_markdown_artifact

from gistmill.storage.locations import canonical
from gistmill.tasks.summary import Summary

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def publish_artifacts(summary: Summary) -> None:
    for key, markdown in artifact_pages(summary).items():
        create_markdown_artifact(markdown, key=f"gistmill-{key}", description=key.capitalize())


def artifact_pages(summary: Summary) -> dict[str, str]:
    counts = dict(summary.changes) | summary.tally.statuses
    del counts["drift"]
    report = canonical(summary.report)
    pages = {
        "summary": "\n\n".join(
            [
                f"Snapshot {summary.snapshot} of {_text(summary.store)}",
                _table(["Documents", "Count"], counts.items()),
                f"Report: [{_text(summary.report)}](<{report.replace('>', '%3E')}>)",
                *map(_text, summary.notes),
            ]
        ),
        "topics": _table(
            ["Topic", "Name", "Share", "Words"],
            (
                [row["topic"], row["name"], f"{row['share']:.1%}", ", ".join(row["words"])]
                for row in summary.topics
            ),
        ),
    }
    if summary.leaderboard:
        pages["metrics"] = _table(
            ["Method", "Validation", "Micro F1", "Macro F1"],
            (
                [method, *("" if score is None else f"{score:.1%}" for score in scores)]
                for method, *scores in map(dict.values, summary.leaderboard)
            ),
        )
    if summary.failures:
        pages["failed-documents"] = _table(["Id", "Reason"], map(dict.values, summary.failures))
    return pages


def _table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *([_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(value: object) -> str:
    """As a character reference, no punctuation mark can start a tag, link or table cell."""
    return _PUNCTUATION.sub(_escape, " ".join(str(value).split()))


def _escape(match: re.Match[str]) -> str:
    return match[0] if match[0] in ",%-" else f"&#{ord(match[0])};"
