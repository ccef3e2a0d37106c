"""Whatever happens to an inbox, the collection follows a plain model and delivers each change once.

The model knows every document by a name that the store never sees, and so needs no rule for moves.
"""

import csv
import io
import shutil
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from gistmill.runs.retrying import plan_retry
from gistmill.storage.garbage import collect_garbage
from gistmill.storage.locations import shown
from tests.mill import Mill, story, take_delivered
from tests.traces import files_with

SETTINGS = {"run.partition_characters": 4000, "topics.count": 2, "topics.iterations": 5}
SETTINGS |= {"run.refit_share": 5, "run.keep_hours": 0}
picks = st.integers(0, 99)


def word(number):
    """Return a word that only one text has."""
    return "zq" + "".join("bcdfghklmn"[int(digit)] for digit in f"{number:04d}") + "x"


class Inbox(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp())
        self.mill, self.folder = Mill(self.root / "store"), self.root / "in"
        self.numbers = count()
        self.files = {}  # on the disk: name → {document: text}; a table's documents are its ids
        self.model = {}  # the collection: document → text
        self.changes = Counter()  # each text that has come into it
        self.delivered = Counter()
        self.left = set()  # the words of texts that have left

    def teardown(self):
        shutil.rmtree(self.root)

    @initialize()
    def start(self):
        self.folder.mkdir()
        for _ in range(3):  # what tells a moved folder from another one
            self.write(f"anchor{next(self.numbers)}.txt", {next(self.numbers): self.text()})
        self.write("first.csv", {next(self.numbers): self.text() for _ in range(6)})
        self.run()

    @rule(rows=st.integers(0, 6))
    def add(self, rows):
        name = f"sub/new{next(self.numbers)}.{'csv' if rows else 'txt'}"
        self.write(name, {next(self.numbers): self.text() for _ in range(rows or 1)})
        self.run()

    @precondition(lambda self: self.changeable())
    @rule(file=picks, row=picks, how=st.sampled_from(["text", "insert", "drop", "reverse"]))
    def edit(self, file, row, how):
        self.change(self.pick(file), row, how)
        self.run()

    @precondition(lambda self: self.changeable())
    @rule(file=picks, prune=st.booleans())
    def delete(self, file, prune):
        name = self.pick(file)
        (self.folder / name).unlink()
        del self.files[name]
        self.run(prune)

    @precondition(lambda self: self.changeable())
    @rule(file=picks, prune=st.booleans())
    def rename(self, file, prune):
        name = self.pick(file)
        new = f"renamed{next(self.numbers)}{Path(name).suffix}"
        (self.folder / name).rename(self.folder / new)
        self.files[new] = self.files.pop(name)
        self.run(prune)

    @rule(edited=st.none() | picks, prune=st.booleans())
    def move(self, edited, prune):
        self.folder = self.folder.rename(self.root / f"in{next(self.numbers)}")
        if edited is not None and self.changeable():
            self.change(self.pick(edited), edited, "text" if edited % 2 else "insert")
        self.run(prune)

    @rule(file=picks, row=picks, is_new=st.booleans(), prune=st.booleans())
    def half_write(self, file, row, is_new, prune):
        """A table breaks off inside a cell for one run, and is whole at the next."""
        tables = [name for name in self.files if name.endswith(".csv") and self.files[name]]
        name = (
            f"copied{next(self.numbers)}.csv" if is_new or not tables else self.pick(file, tables)
        )
        if prune:  # a file that breaks off would keep even the rows that it had lost before
            self.prune()
        whole = self.files.get(name, {}) | {next(self.numbers): self.text() for _ in range(3)}
        cut = 1 + row % (len(whole) - 1)
        before = self.files.get(name, {})
        content = self.write(name, whole).read_bytes()
        inside = content.index(list(whole.values())[cut].splitlines()[-1].encode()) + 3
        (self.folder / name).write_bytes(content[:inside])
        self.files[name] = before | dict(list(whole.items())[:cut])
        self.run(prune)
        self.check(failed={name})
        self.write(name, whole)
        self.run(prune)

    @rule()
    def prune(self):
        self.run(prune=True)

    @rule(keep=st.integers(1, 3))
    def gc(self, keep):
        collect_garbage(self.mill.store, keep)

    @rule()
    def erase(self):
        self.mill.erase()
        assert files_with(self.root / "store", self.left) == {}

    @rule(
        task=st.sampled_from(["ingest-000", "track", "lay-out", "phrases", "commit", "deliver"]),
        retry=st.booleans(),
        gc=st.booleans(),
    )
    def interrupt(self, task, retry, gc):
        self.write(f"late{next(self.numbers)}.txt", {next(self.numbers): self.text()})
        self.mill.failing = {task}
        with pytest.raises(OSError, match=task):
            self.mill.run(self.folder)
        self.mill.failing = set()
        if gc:
            collect_garbage(self.mill.store, 1)
        if retry:
            self.mill.execute_plan(plan_retry(self.mill.store))
        self.run()

    @invariant()
    def check(self, failed=frozenset()):
        rows = self.mill.rows("documents")
        done = [row for row in rows if row["status"] == "ok"]
        assert sorted(row["text"] for row in done) == sorted(self.model.values())
        assert {row["id"] for row in rows if row["status"] != "ok"} == failed
        found = {row["text"]: (row["id"], shown(row["source"])) for row in done}
        for name, documents in self.files.items():
            for number, text in documents.items():
                id = str(number) if name.endswith(".csv") else name
                assert found[text] == (id, str(self.folder / name))
        phrased = {(row["id"], shown(row["source"])) for row in self.mill.rows("phrases")}
        assert phrased == set(found.values())

        texts = {key: text for text, key in found.items()}
        for row in take_delivered(self.root / "out"):
            if row["status"] == "ok":
                self.delivered[texts[row.get("gistmill_id", row["id"]), shown(row["source"])]] += 1
        assert self.delivered == self.changes

    def run(self, prune=False):
        present = {number: text for own in self.files.values() for number, text in own.items()}
        self.changes.update(text for own, text in present.items() if self.model.get(own) != text)
        before, self.model = self.model, present if prune else self.model | present
        self.left |= {text.split()[0] for text in {*before.values()} - {*self.model.values()}}
        self.mill.run(self.folder, prune=prune, output=self.root / "out", settings=SETTINGS)

    def text(self):
        number = next(self.numbers)
        return (
            f"{word(number)} flew.\n{story('sport', number)}\nThe end of {word(number)}, at last."
        )

    def changeable(self):
        return [name for name in self.files if not name.startswith("anchor")]

    def pick(self, number, names=None):
        names = names or self.changeable()
        return names[number % len(names)]

    def change(self, name, row, how):
        rows = list(self.files[name].items())
        at = row % len(rows)
        if how == "text" or name.endswith(".txt"):
            rows[at] = rows[at][0], self.text()
        elif how == "insert":
            rows.insert(at, (next(self.numbers), self.text()))
        elif how == "drop" and len(rows) > 1:
            del rows[at]
        else:
            rows.reverse()
        self.write(name, dict(rows))

    def write(self, name, documents):
        self.files[name], table = documents, io.StringIO()
        csv.writer(table).writerows([("id", "text"), *documents.items()])
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        content = table.getvalue() if name.endswith(".csv") else next(iter(documents.values()))
        path.write_bytes(content.encode())
        return path


def test_the_collection_follows_the_model_and_each_change_is_delivered_once(monkeypatch):
    monkeypatch.setattr("gistmill.storage.shards.SHARD_ROWS", 8)
    quick = settings(
        max_examples=8,
        stateful_step_count=20,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(0)(Inbox), settings=quick)
