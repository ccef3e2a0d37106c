"""The summary that ends a run."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from gistmill.cli.terminal import command_line, output, plain
from gistmill.storage.manifest import Tally
from gistmill.text.languages.names import language_name

if TYPE_CHECKING:
    from gistmill.tasks.summary import Summary

_SHOWN_TOPICS = 20
_SHOWN_COUNTS = 8
_SHOWN_FAILURES = 5


def print_summary(summary: Summary, store: str) -> None:
    changes, states = summary.changes, Counter(summary.tasks.values())
    changed = (
        f"{changes.added:,} added, {changes.updated:,} updated, {changes.unchanged:,} unchanged"
    )
    facts = {
        "This run": changed + (f", {changes.removed:,} removed" if changes.removed else ""),
        **collection_facts(summary.tally, summary.profiles),
        "Refit": f"The topics were fitted again, as {summary.refit}." if summary.refit else "",
        "Tasks": f"{states['Completed']:,} computed, {states['Cached']:,} cached"
        if summary.computed
        else "nothing to compute",
    }
    print_facts({name: fact for name, fact in facts.items() if fact})
    for table in (_topics(summary), _leaderboard(summary)):
        if table.rows:
            output.print()
            output.print(table)
    if summary.failures or summary.notes:
        output.print()
    for failure in summary.failures[:_SHOWN_FAILURES]:
        output.print("[red]Failed:[/]", plain(failure["reason"]), soft_wrap=True)
    problems = summary.tally.problems
    if (more := problems.get("failed", 0) + problems["outdated"] - _SHOWN_FAILURES) > 0:
        output.print(f"{more:,} more failed. The report and the documents table give each reason.")
    for note in summary.notes:
        output.print("[yellow]Note:[/]", plain(note), soft_wrap=True)
    if not summary.snapshot:
        return
    output.print()
    places = {"Store": f"{summary.store} (snapshot {summary.snapshot})", "Report": summary.report}
    print_facts(places | ({"Delivered": ", ".join(summary.delivered)} if summary.delivered else {}))
    for number, command in enumerate(_suggestions(summary, store)):
        print_facts({"" if number else "Try next": command})


def collection_facts(tally: Tally, profiles: Iterable[str]) -> dict[str, str]:
    total, words = sum(tally.statuses.values()), sum(tally.words.values())
    ok, empty, failed = (tally.statuses.get(status, 0) for status in ("ok", "empty", "failed"))
    languages = {language_name(code): count for code, count in tally.languages.items()}
    selected = {profile: tally.matches.get(profile, 0) for profile in profiles}
    unknown = tally.words.get("unknown", 0) / max(words, 1)
    facts = {
        "Documents": f"{total:,}: {ok:,} done, {empty:,} skipped as empty, {failed:,} failed",
        "Outdated": f"{outdated:,} with earlier results, from files that cannot be read now"
        if (outdated := tally.problems["outdated"])
        else "",
        "Languages": _counted(languages, len(languages)),
        "New words": f"{unknown:.1%} of the text is unknown to the topic model" if unknown else "",
        "Labels": _counted(tally.labels, _SHOWN_COUNTS),
        "Filters": ", ".join(
            f"{profile} selects {count:,} ({count / max(total, 1):.1%})"
            for profile, count in selected.items()
        ),
    }
    return {name: fact for name, fact in facts.items() if fact}


def print_facts(facts: Mapping[str, str | Text]) -> None:
    for name, fact in facts.items():
        output.print(f"[bold]{name:<10}[/]", plain(fact), soft_wrap=True)


def _counted(counts: Mapping[str, int], most: int) -> str:
    shown = [f"{name} {count:,}" for name, count in list(counts.items())[:most]]
    return ", ".join(shown) + (f" and {len(counts) - most:,} more" if len(counts) > most else "")


def _topics(summary: Summary) -> Table:
    hidden = len(summary.topics) - _SHOWN_TOPICS
    table = Table(box=None, pad_edge=False, caption=f"and {hidden} more" if hidden > 0 else None)
    table.add_column("Topic", justify="right")
    table.add_column("Share", justify="right")
    table.add_column("Name", ratio=1)
    table.add_column("Words", style="dim", ratio=1)
    for row in summary.topics[:_SHOWN_TOPICS]:
        words = plain(", ".join(row["words"][:4]))
        table.add_row(str(row["topic"]), f"{row['share']:.1%}", plain(row["name"]), words)
    return table


def _leaderboard(summary: Summary) -> Table:
    table = Table("Method", box=None, pad_edge=False)
    for header in ("Validation F1", "Held-out micro F1", "Held-out macro F1", ""):
        table.add_column(header, justify="right")
    for method, *scores in map(dict.values, summary.leaderboard):
        shown = ["–" if score is None else f"{score:.1%}" for score in scores]
        table.add_row(method, *shown, "used" if method == summary.method else "")
    return table


def _suggestions(summary: Summary, store: str) -> list[Text]:
    words = summary.topics[0]["words"][:2] if summary.topics else []
    table = "predictions" if summary.method else "phrases"
    return [
        *([command_line(store, "search", " ".join(words))] if words else []),
        command_line(store, "export", table, "--output", f"{table}.csv"),
    ]
