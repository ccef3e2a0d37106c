"""Plain text."""

from gistmill.readers.decoding import decode
from gistmill.readers.document import with_newlines
from gistmill.readers.entry import Entry
from gistmill.readers.settings import InputSettings


def extract(entry: Entry, settings: InputSettings) -> tuple[str, str]:
    return "", with_newlines(decode(entry.content(settings), settings.encoding))
