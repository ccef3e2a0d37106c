"""What `show` prints."""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from gistmill.cli.summary import print_facts
from gistmill.cli.terminal import output, plain
from gistmill.methods.classify.method import Evidence
from gistmill.results.explanation import Explanation, RankedPhrase
from gistmill.storage.locations import shown
from gistmill.text.languages.names import language_name

_EXCERPT = 300
_SHOWN = 5  # topics and chains
_CHAIN_WORDS = 12
_REASONS = {"term": ("words", 10), "neighbour": ("examples", 5), "cluster": ("themes", 3)}
"""The heading of each kind of evidence, and how many are shown."""


def print_document(document: Explanation) -> None:
    excerpt = " ".join(document.text[:_EXCERPT].split()) + "…" * (len(document.text) > _EXCERPT)
    language = document.language and language_name(document.language)
    facts = {
        "Title": document.title,
        "Id": document.id,
        "Source": shown(document.source),
        "Date": document.date and str(document.date).removesuffix(" 00:00:00"),
        "Length": document.words and f"{document.words:,} words, in {language}",
        "Outdated" if document.status == "ok" else document.status.title(): document.reason,
        "Text": excerpt,
    }
    print_facts({name: fact for name, fact in facts.items() if fact})
    for own in document.labels:
        how = "given" if own.method == "given" else f"{own.score:.2f}, by {own.method}"
        name = f"{own.label} ({how})" if own.label else "none applies"
        _print_decision("Label", name, own.evidence)
    for match in document.matches:
        _print_decision("Filter", f"{match.profile} ({match.score:.2f})", match.evidence)
    topics = [(f"{own.weight:.0%}", f"{own.name} (topic {own.topic})") for own in document.topics]
    chains = [(f"{own.score:.1f}", ", ".join(own.words[:_CHAIN_WORDS])) for own in document.chains]
    for heading, rows in (("Topics", topics), ("Strong chains", chains)):
        if rows:
            _print_section(heading, _pairs(rows[:_SHOWN]))
    if document.phrases:
        _print_section("Phrases", _phrases(document.phrases))


def _print_decision(heading: str, decision: str, evidence: Sequence[Evidence]) -> None:
    rows = []
    for kind, (name, most) in _REASONS.items():
        reasons = [f"{own.text} {own.weight:+.2f}" for own in evidence if own.kind == kind][:most]
        rows += [(name, ("; " if kind == "cluster" else ", ").join(reasons))] * bool(reasons)
    output.print()
    print_facts({heading: decision})
    if rows:
        output.print(Padding.indent(_pairs(rows), 2))


def _print_section(heading: str, body: RenderableType) -> None:
    output.print(Text(f"\n{heading}", "bold"), Padding.indent(body, 2))


def _pairs(rows: Sequence[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in rows:
        table.add_row(name, plain(value))
    return table


def _phrases(phrases: Sequence[RankedPhrase]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="dim")
    table.add_column(overflow="fold")
    for header in ("score", "times", *phrases[0].signals):
        table.add_column(header, justify="right", no_wrap=True)
    for own in phrases:
        signals = (
            Text(f"{value:+.2f}", "green" if value >= 0.25 else "red" if value <= -0.25 else "dim")
            for value in own.signals.values()
        )
        table.add_row(plain(own.phrase), f"{own.score:.2f}", f"{own.count:,}", *signals)
    return table
