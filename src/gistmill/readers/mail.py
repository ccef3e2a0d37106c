"""Mail: one message in a file, or many in an mbox."""

import email
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.charset import UNKNOWN8BIT
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError, StartBoundaryNotFoundDefect
from email.header import Header, decode_header
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from functools import partial
from html import escape
from itertools import chain, pairwise
from mimetypes import MimeTypes

import webencodings
from xxhash import xxh3_64_hexdigest

from gistmill.readers.decoding import decode, is_utf_8
from gistmill.readers.document import Content, Unreadable, as_unicode
from gistmill.readers.entry import Entry
from gistmill.readers.formats import suffix_of
from gistmill.readers.settings import InputSettings

_HEADER = re.compile(rb"[A-Za-z][\w-]{1,60}:")
_NO_TEXT = re.compile(r"<style[^<]*|<[^<>]*>|https?://\S+")
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n(?!>)", re.M)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.M)
_BEFORE_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*")
_USUAL_HEADERS = ("from", "to", "subject", "date", "message-id", "content-type")
_ENCRYPTED = re.compile("multipart/encrypted|application/(x-)?pkcs7-mime")
_FOR_PROGRAMS = re.compile(r".*-signature|.*/pgp-keys|text/(x-)?vcard|message/(?!rfc822|global$).*")
_CUT_SHORT = (StartBoundaryNotFoundDefect, CloseBoundaryNotFoundDefect)
_suffix_for = MimeTypes().guess_extension  # Python's own table, the same on every machine


@dataclass(frozen=True, slots=True)
class Mail:
    content: Content
    date: datetime | None
    sender: str | None
    attachments: list[Entry]
    is_whole: bool


def mbox_messages(entry: Entry, settings: InputSettings) -> Iterator[Entry]:
    """Yield each message under its Message-ID, which stays when others are deleted."""
    for content in _split(entry, settings.max_file_bytes):
        own_id = _header(BytesHeaderParser().parsebytes(content)["message-id"]).strip("<> ")
        message = _held(entry, own_id or xxh3_64_hexdigest(content.rstrip()), content)
        yield replace(message, suffix=".eml")


def is_mbox(entry: Entry) -> bool:
    """Return whether a file starts like a mailbox. Mail programs give theirs no suffix."""
    with suppress(Exception), entry.open() as file:  # reading it will meet the fault again
        return file.readline(300).startswith(b"From ") and bool(_HEADER.match(file.readline(300)))
    return False


def read_mail(entry: Entry, settings: InputSettings) -> Mail:
    message = email.message_from_bytes(_BEFORE_HEADERS.sub(b"", entry.content(settings), 1))
    if not any(name in message for name in _USUAL_HEADERS):
        raise Unreadable("is no mail: it has no headers. Save or export it again.")
    if _ENCRYPTED.fullmatch(message.get_content_type()):
        raise Unreadable("is encrypted. Save a copy without the encryption.")
    parts = list(_leaves(message))
    charset = next(filter(None, message.get_charsets()), None)
    attached = (part for part in parts if not _is_body(part) and _is_attachment(part))
    return Mail(
        _content(_header(message["subject"], charset), _bodies(message)),
        _date(_header(message["date"])),
        _header(message["from"], charset) or None,
        [_attachment(entry, number, part) for number, part in enumerate(attached, 1)],
        not any(isinstance(own, _CUT_SHORT) for own in message.defects),
    )


def archived_page(content: bytes) -> str:
    """Return the page that a web archive (MHT) packs with its images, as a mail would."""
    bodies = _bodies(email.message_from_bytes(content))
    return "".join(
        text if kind == "html" else f"<pre>{escape(text)}</pre>" for kind, text in bodies[:1]
    )


def _split(entry: Entry, limit: int) -> Iterator[bytes]:
    """A message starts with a `From ` line above a header. `mailbox` opens only local paths."""
    message = bytearray()
    with entry.open() as file:
        lines = chain(iter(partial(file.readline, limit), b""), [b"From ", b"End:"])
        for line, following in pairwise(lines):
            if line.removeprefix(BOM_UTF8).startswith(b"From ") and _HEADER.match(following):
                yield from [_ESCAPED_FROM.sub(rb"\1", message)] if message.strip() else []
                message = bytearray()
            elif len(message) <= limit:  # a longer one is refused when it is read
                message += line


def _held(entry: Entry, name: str, content: bytes) -> Entry:
    name = re.sub(r"[/\\]", "_", name)
    allowance = entry.allowance * len(content) // max(entry.size, len(content), 1)
    return entry.part(name, len(content), allowance, partial(io.BytesIO, content))


def _children(part: Message) -> list[Message]:
    """An attached mail has none: it is a document of its own."""
    payload = part.get_payload() if part.get_content_maintype() == "multipart" else None
    return [own for own in payload if isinstance(own, Message)] if isinstance(payload, list) else []


def _leaves(part: Message) -> Iterator[Message]:
    """Of a body's other versions, such as one for calendars, only the files are wanted."""
    if part.get_content_maintype() != "multipart":
        yield part
    for child in _children(part):
        if part.get_content_subtype() != "alternative" or child.is_multipart() or _file_name(child):
            yield from _leaves(child)


def _is_body(part: Message) -> bool:
    is_undivided = part.get_content_maintype() == "multipart" and not part.is_multipart()
    is_text = is_undivided or part.get_content_type() in ("text/plain", "text/html")
    return is_text and part.get_content_disposition() != "attachment" and not _file_name(part)


def _is_attachment(part: Message) -> bool:
    """Pictures within the text, such as a signature's logo, are none."""
    is_inline = "content-id" in part or part.get_content_disposition() == "inline"
    if part.get_content_maintype() == "image" and is_inline:
        return False
    return not _FOR_PROGRAMS.fullmatch(part.get_content_type())


def _bodies(part: Message) -> list[tuple[str, str]]:
    """Return the kind and text of each part of the body."""
    if _is_body(part):
        kind = "html" if part.get_content_subtype() == "html" else "plain"
        text = _decoded(_bytes(part), part.get_content_charset())
        is_cut_anywhere = str(part.get_param("delsp")).lower() == "yes"  # even within words
        return [(kind, _SOFT_BREAK.sub("", text) if is_cut_anywhere else text)]
    versions = list(map(_bodies, _children(part)))
    if part.get_content_subtype() != "alternative":
        return [body for version in versions for body in version]
    # The last version is the richest, unless it is little but a picture.
    enough = max(map(_length, versions), default=0) / 3
    return next((own for own in versions[::-1] if _length(own) > enough), [])


def _length(bodies: list[tuple[str, str]]) -> int:
    return sum(len("".join(_NO_TEXT.sub("", text).split())) for _, text in bodies)


def _content(subject: str, bodies: list[tuple[str, str]]) -> Content:
    """A mail is kept whole, so no cleaning rule sees it."""
    from gistmill.readers.cleaning.blocks import Block
    from gistmill.readers.cleaning.compose import laid_out
    from gistmill.readers.web.blocks import html_blocks
    from gistmill.readers.web.tree import parse

    if all(kind == "plain" for kind, _ in bodies):
        text = "\n\n".join(text.strip() for _, text in bodies).strip()
        return Content(subject, text.replace("\r\n", "\n"))
    blocks: list[Block] = []
    for kind, text in bodies:
        if kind == "html":
            blocks += html_blocks(parse(text), quote_marks=True)
        else:
            blocks += map(Block, text.splitlines())
    return laid_out(subject, blocks)


def _attachment(entry: Entry, number: int, part: Message) -> Entry:
    name = _file_name(part) or f"attachment {number}"
    if part.get_content_maintype() == "message":
        return replace(_held(entry, name, _bytes(part)), suffix=".eml")
    suffix = suffix_of(name) or _suffix_for(part.get_content_type()) or ""
    return replace(_held(entry, name, _bytes(part)), suffix=suffix)


def _bytes(part: Message) -> bytes:
    match part.get_payload() if part.is_multipart() else part.get_payload(decode=True):
        case [Message() as inner, *_]:
            return inner.as_bytes()
        case bytes() as content:
            return content
    return b""


def _file_name(part: Message) -> str:
    headers = Message()  # for its parser of parameters, which loses bytes that are not ASCII
    for name in ("content-disposition", "content-type"):
        value = part[name]
        headers[name] = _header(value) if isinstance(value, Header) else value or ""
    return _header(headers.get_filename())


def _header(value: str | Header | None, charset: str | None = None) -> str:
    """`charset` is that of bytes for which the header names none."""
    try:
        pieces = decode_header(value or "")
    except HeaderParseError:
        pieces = [(str(value), None)]
    text = "".join(
        own if isinstance(own, str) else _decoded(own, charset if code == UNKNOWN8BIT else code)
        for own, code in pieces
    )
    return as_unicode(" ".join(text.split()))


def _decoded(content: bytes, declared: str | None) -> str:
    """Read a label as browsers do: `gb2312` means GBK. Programs also put any label on UTF-8."""
    named = webencodings.lookup(declared or "")
    if named and declared != "us-ascii" and (content.isascii() or not is_utf_8(content)):
        with suppress(ValueError):
            return content.decode(named.codec_info.name)
    return decode(content)


def _date(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(text)
        return date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date
    return None
