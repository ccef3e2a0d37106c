"""The parts of a Word file, and the attributes of their elements."""

import posixpath
import zipfile
from urllib.parse import unquote

from lxml import etree
from lxml.etree import Element

_MOST_TAGS = 5000


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._names = set(archive.namelist())
        self._top = dict(self._links("").values())
        self.main = self._top["officeDocument"]
        self.linked = self._links(self.main)
        """The role and the name of each part that the main one refers to, by the link's id."""
        self.roles = dict(self.linked.values())
        """The name of the part that serves the main one as `styles`, say."""

    def read(self, name: str | None) -> bytes:
        """Return an XML part that a file may do without."""
        return self.archive.read(name) if name in self._names else b"<missing/>"

    def title(self) -> str:
        return parse_part(self.read(self._top.get("core-properties"))).findtext("{*}title") or ""

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """Return the role and the name of each part that a part refers to, by the link's id."""
        folder, name = posixpath.split(part)
        links = parse_part(self.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        found = {}
        for link in links.iterchildren("{*}*"):
            if link.get("TargetMode") != "External":
                path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
                role = posixpath.basename(link.get("Type", ""))
                found[link.get("Id", "")] = role, path if path in self._names else unquote(path)
        return found


def parse_part(part: bytes) -> Element:
    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


class _LocalNames(dict[object, str]):
    def __missing__(self, tag: object) -> str:
        name = str(tag).rpartition("}")[2]
        if len(self) < _MOST_TAGS:
            self[tag] = name
        return name


LOCAL_NAMES = _LocalNames()
"""Gives a tag's name without its namespace, at the speed of a look-up."""


def attribute(element: Element | None, name: str = "val") -> str:
    """Return an attribute in the element's own namespace, which Strict files spell otherwise."""
    return "" if element is None else element.get(element.tag.partition("}")[0] + "}" + name, "")


def number(element: Element | None, name: str = "val", default: int = 0) -> int:
    value = attribute(element, name)
    return int(value) if value.isdecimal() and len(value) < 10 else default


def is_on(element: Element) -> bool:
    """Return the value of a switch, which is on unless it says otherwise."""
    return attribute(element) not in ("0", "false", "off")
