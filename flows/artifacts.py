"""A run's summary as Markdown artifacts in the Prefect UI."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from prefect.artifacts import create_markdown_artifact

from gistmill.storage.locations import canonical
from gistmill.tasks.summary import Summary

_MARKUP = re.compile(r"[!#$&*<>\[\\\]_`|~]")


def publish_artifacts(summary: Summary) -> None:
    for key, markdown in artifact_pages(summary).items():
        title = key.replace("-", " ").capitalize()
        create_markdown_artifact(markdown, key=f"gistmill-{key}", description=title)


def artifact_pages(summary: Summary) -> dict[str, str]:
    changes = summary.changes.model_dump(exclude={"drift"})
    report = quote(canonical(summary.report), safe="%/:")
    pages = {
        "summary": "\n\n".join(
            [
                f"Snapshot {summary.snapshot} of {_text(summary.store)}",
                _table(["This run", "Documents"], changes.items()),
                _table(["The collection", "Documents"], summary.tally.statuses.items()),
                # A browser follows no link from a web page to a file, so the address is shown.
                f"Report: [`{report}`]({report})",
                *([f"The topics were fitted again, as {summary.refit}."] if summary.refit else []),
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
    """As a character reference, no mark can start a tag, link, emphasis or table cell."""
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(str(value).split()))
