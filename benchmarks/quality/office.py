"""Real office files: our text beside a library's, in words and in CPU time.

Words are `\\w+` in lower case, counted with repeats, over the files that both read. To see the
lines that differ: `python -m benchmarks.quality.office DATA [PATTERN]`, such as `'*.docx'`.
"""

import argparse
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from time import process_time

import docx
import odfdo
import office_oxide
import pptx
import pypdfium2
from docx.blkcntnr import BlockItemContainer
from docx.document import Document
from docx.text.paragraph import Paragraph
from striprtf.striprtf import rtf_to_text

from benchmarks.harness import print_table, seconds
from gistmill.readers.registry import read
from gistmill.readers.settings import InputSettings

SETTINGS = InputSettings()
WORD = re.compile(r"\w+")


def pdfium_text(content: bytes) -> str:
    with pypdfium2.PdfDocument(content) as document:
        text = "\n".join(page.get_textpage().get_text_range() for page in document)
    return text.replace("\ufffe", "")  # its mark for a hyphen at a line's end


def python_docx_text(content: bytes) -> str:
    def lines(container: Document | BlockItemContainer) -> Iterator[str]:
        for part in container.iter_inner_content():
            if isinstance(part, Paragraph):
                yield part.text
                continue
            # It gives a merged cell once for each place of the grid that the cell covers.
            for cell in {cell._tc: cell for row in part.rows for cell in row.cells}.values():
                yield from lines(cell)

    return "\n".join(lines(docx.Document(io.BytesIO(content))))


def python_pptx_text(content: bytes) -> str:
    slides = pptx.Presentation(io.BytesIO(content)).slides
    return "\n".join(own.text for slide in slides for own in slide.element.xpath(".//a:p"))


def odfdo_text(content: bytes) -> str:
    body = odfdo.Document(io.BytesIO(content)).body
    return "\n".join(own.inner_text for own in body.get_elements("//text:p|//text:h"))


def oxide_text(content: bytes) -> str:
    kind = "docx" if content.startswith(b"PK") else "doc"
    return office_oxide.Document.from_bytes(content, kind).plain_text()


def striprtf_text(content: bytes) -> str:
    return rtf_to_text(content.decode("latin-1"), errors="replace")


PEERS: dict[str, tuple[str, Callable[[bytes], str]]] = {
    ".doc": ("office-oxide", oxide_text),
    ".odt": ("odfdo", odfdo_text),
    ".pptx": ("python-pptx", python_pptx_text),
    ".rtf": ("striprtf", striprtf_text),
    ".docx": ("python-docx", python_docx_text),
    ".pdf": ("pypdfium2", pdfium_text),
}


@dataclass(frozen=True)
class Reading:
    text: str = ""
    """Empty if the file was refused."""
    seconds: float = 0


def main(data: Path) -> None:
    files = office_files(data)
    header = ["Format", "Files", "Library", "Read: ours, library", "Its words that we keep"]
    header += ["Our words that it has", "CPU seconds: ours, library"]
    print_table(header, (row(suffix, files) for suffix in sorted({f.suffix for f in files})))


def office_files(data: Path) -> dict[Path, bytes]:
    with zipfile.ZipFile(data / "files" / "office.zip") as archive:
        return {Path(name): archive.read(name) for name in archive.namelist() if Path(name).suffix}


def row(suffix: str, files: dict[Path, bytes]) -> list[object]:
    pairs = [readings(name, content) for name, content in files.items() if name.suffix == suffix]
    counts = ", ".join(str(sum(bool(r.text) for r in side)) for side in zip(*pairs, strict=True))
    start: list[object] = [suffix, len(pairs), PEERS[suffix][0] if suffix in PEERS else "", counts]
    both = [(ours, theirs) for ours, theirs in pairs if ours.text and theirs.text]
    if not both:
        return [*start, "", "", ""]
    shared = sum((words(ours.text) & words(theirs.text)).total() for ours, theirs in both)
    sides = list(zip(*both, strict=True))
    shares = [shared / sum(words(reading.text).total() for reading in side) for side in sides]
    times = ", ".join(f"{sum(reading.seconds for reading in side):.3f}" for side in sides)
    return [*start, f"{shares[1]:.1%}", f"{shares[0]:.1%}", times]


def readings(name: Path, content: bytes) -> tuple[Reading, Reading]:
    def ours() -> str:
        documents = read(io.BytesIO(content), name.name, len(content), SETTINGS)
        return "\n".join(f"{document.title}\n{document.text}" for document in documents)

    if name.suffix not in PEERS:
        return timed(ours), Reading()
    try:
        theirs = timed(lambda: PEERS[name.suffix][1](content))
    except Exception:  # each library has errors of its own for a file that it refuses
        theirs = Reading()
    return timed(ours), theirs


def timed(extract: Callable[[], str]) -> Reading:
    return Reading(extract().strip(), seconds(extract, 3, process_time))


def words(text: str) -> Counter[str]:
    return Counter(WORD.findall(text.lower()))


def print_differences(data: Path, pattern: str) -> None:
    """Print `-` before the library's lines that we lack, and `+` before ours that it lacks."""
    for name, content in office_files(data).items():
        if name.suffix in PEERS and fnmatch(name.name, pattern):
            ours, theirs = readings(name, content)
            print(f"\n## {name.name}")
            for sign, own, other in [("-", theirs, ours), ("+", ours, theirs)]:
                for line, lacking in lines_lacking(own.text, other.text):
                    print(f"{sign} {line[:300]}  [{' '.join(lacking[:12])}]")


def lines_lacking(text: str, other: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the lines that the other text lacks, each with the words that it is short of."""
    surplus = words(text) - words(other)
    letters = "".join(WORD.findall(other.lower()))
    for line in text.splitlines():
        own = WORD.findall(line.lower())
        if (lacking := [word for word in own if word in surplus]) and "".join(own) not in letters:
            yield line, lacking


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with files/office.zip")
    parser.add_argument("pattern", nargs="?", default="*", help="of the files' names")
    arguments = parser.parse_args()
    print_differences(arguments.data, arguments.pattern)
