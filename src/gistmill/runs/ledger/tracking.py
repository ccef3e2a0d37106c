"""What one run does to the known files, stage by stage."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from gistmill.runs.ledger.files import FileEvent, KnownFile
from gistmill.runs.ledger.keys import key_of
from gistmill.runs.ledger.moves import follow_folders, match_files

_NAMED = 3
_HINTED = 8  # of the tables that were read last


class Tracker:
    """Starts from the known files that the run concerns."""

    def __init__(self, known: Sequence[KnownFile], next_reading: int) -> None:
        self.next_reading = next_reading
        self._before = {file.url: file for file in known}
        self._files = {file.url: replace(file) for file in known}
        self._read: list[KnownFile] = []
        self._moves: dict[str, str] = {}
        self._pruned: set[str] = set()
        self._dropped: set[str] = set()
        self._spared: list[KnownFile] = []  # unreadable files that have held up a pruning

    def read(self, files: Sequence[KnownFile]) -> None:
        for file in files:
            file.rank = file.reading = self.next_reading
            self.next_reading += 1
            if not file.sketch and file.digest:
                file.sketch = [key_of(file.digest)]  # with no text, it is known by its bytes
            if old := self._before.get(file.url):
                _continue(old, file)
            self._files[file.url] = file
            self._read.append(file)

    def lose(self, urls: Sequence[str]) -> None:
        """Mark files as gone. One that comes back is read again."""
        for url in urls:
            self._files[url].gone, self._files[url].stamp = True, ""

    def move(
        self, linked: Mapping[str, str], folders: Sequence[str], dropped: list[str], pruning: bool
    ) -> None:
        """Find the files that have taken the place of those that are gone."""
        gone = [old for url, old in self._before.items() if self._files[url].gone]
        moves = {old: new for old, new in linked.items() if new in self._files}
        # A file may have been copied and read in its new place before it was deleted here.
        leaving = set(dropped)
        copied = [own for own in gone if not own.gone and own.url not in leaving]
        copies = [own for url, own in self._before.items() if not self._files[url].gone]
        copies += [own for own in gone if not own.gone and own.url in leaving]
        moves = match_files(copied, copies, renames=False) | moves
        taken = {url for url, own in self._before.items() if not own.gone} | {*moves.values()}
        new = [file for file in self._read if file.url not in taken]
        moves |= match_files([own for own in gone if own.url not in moves], new, renames=True)
        present = [url for url, file in self._files.items() if not file.gone]
        moves |= follow_folders(moves, gone, present, folders, pruning)

        self._moves = {old: moves.get(url, url) for old, url in moves.items()}
        self._moves = {old: url for old, url in self._moves.items() if url not in moves}
        for old_url, url in self._moves.items():
            old = self._files.pop(old_url)
            file = self._files.setdefault(url, replace(old, url=url))
            if url not in self._before:
                _continue(old, file)
            file.cover(old.low, old.high)
            file.documents, file.shrunk = max(file.documents, old.documents), True

    def join_tables(self) -> None:
        """A table with a named source brings along those whose documents it mostly repeats."""
        tables = [file for file in self._files.values() if file.documents > 1 and not file.table]
        for named in (file for file in self._read if file.table):
            for file in filter(named.repeats, tables):
                file.table = file.table or named.table

    def prune(self, dropped: Collection[str], is_covered: Callable[[str], object]) -> None:
        """A named table loses no file while another breaks off, which may be its next version."""
        named = set(dropped)
        files = [file for url, file in self._files.items() if url in named or is_covered(url)]
        leaving = [file for file in files if file.gone or file.url in named]
        staying = [file for file in files if not (file.gone or file.url in named)]
        broken = [file for file in staying if file.unreadable and file.documents]
        waiting = {own.table for own in broken} & {own.table for own in leaving} - {None}
        self._spared = [file for file in broken if file.shrunk or file.table in waiting]
        self._dropped = {file.url for file in leaving if file.table not in waiting}
        for file in staying:
            if file.shrunk and not file.unreadable:
                self._pruned.add(file.url)
                file.shrunk = False

    def events(self, replacing: Collection[str]) -> list[FileEvent]:
        read, targets = {file.url for file in self._read}, set(self._moves.values())
        events = []
        for url in dict.fromkeys([*self._before, *self._files]):
            old, file = self._before.get(url), self._files[self._moves.get(url, url)]
            place = file.url, file.table, file.rank
            event = FileEvent(
                url,
                *place,
                reading=file.reading,
                low=file.low,
                high=file.high,
                changed=old is not None and place != (url, old.table, old.rank),
                replaces=file.url in replacing,
                gone=file.gone or file.url in self._dropped,
                failing=old is not None and old.failing,
                pruned=file.url in self._pruned,
                dropped=file.url in self._dropped,
            )
            if url in read or url in targets or event.touches_stored:
                events.append(event)
        return events

    def new_names(self) -> dict[str, tuple[str, str]]:
        """Return the old and the new name of each moved file whose path under its input differs."""
        names = {
            old: (self._before[old].name, self._files[url].name) for old, url in self._moves.items()
        }
        return {url: (old, new) for url, (old, new) in names.items() if old and old != new}

    def changes(self) -> tuple[list[KnownFile], list[str]]:
        """Return the files to record, and the URLs of those to forget."""
        files = {
            url: replace(file, failing=False) if file.gone else file
            for url, file in self._files.items()
            if url not in self._dropped and (file.documents or not file.gone)
        }
        changed = [file for url, file in files.items() if file != self._before.get(url)]
        return changed, [url for url in self._before if url not in files]

    def notes(self) -> list[str]:
        spared = (f"{own.name} cannot be read whole, so it was not pruned." for own in self._spared)
        return [*islice(spared, _NAMED), *self._hints()]

    def _hints(self) -> list[str]:
        """Suggest --source only for tables that are plainly versions of each other."""
        tables = [own for own in self._files.values() if own.documents > 1 and not own.table]
        for file in [own for own in self._read if own.documents > 1 and not own.table][-_HINTED:]:
            if any(other.rank < file.rank and file.repeats(other) for other in tables):
                return [
                    f"{file.name} mostly repeats another file, so a row with changed text is a "
                    "second document. If they are versions of one table, use --source NAME."
                ]
        return []


def _continue(old: KnownFile, file: KnownFile) -> None:
    """Give a new reading what outlasts readings."""
    file.rank, file.table = old.rank, file.table or old.table
    file.cover(old.low, old.high)
    # A record that was migrated has no digest, and one that was restored has no size either.
    if old.digest == file.digest or (old.digest is None and old.size in (file.size, 0)):
        file.reading = old.reading
    if file.unreadable and old.documents:
        file.size, file.digest, file.sketch = old.size, old.digest, old.sketch
