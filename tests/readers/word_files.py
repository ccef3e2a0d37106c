"""Writes Word files from their XML, for what python-docx cannot write."""

from xml.sax.saxutils import escape

from tests.readers.files import as_zip

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MAIN = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:r="{_OFFICE}"'
)
PAGE = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
CHUNK = '<w:altChunk r:id="chunk"/>'


def tags(**properties):
    """Return `<w:name w:val="value"/>` for each property, and no value for True."""
    return "".join(
        f"<w:{name}/>" if value is True else f'<w:{name} w:val="{value}"/>'
        for name, value in properties.items()
    )


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def listed(list_id, level=None):
    return f"<w:numPr>{'' if level is None else tags(ilvl=level)}{tags(numId=list_id)}</w:numPr>"


def run(text, own="", **properties):
    start = '<w:t xml:space="preserve">'
    text = escape(text).replace("\t", f"</w:t><w:tab/>{start}")
    text = text.replace("\n", f"</w:t><w:br/>{start}")
    return f"<w:r><w:rPr>{own}{tags(**properties)}</w:rPr>{start}{text}</w:t></w:r>"


def paragraph(*parts, style=None, own=""):
    """Return a paragraph of parts that are XML, or else a run's text."""
    runs = "".join(part if part.startswith("<w:") else run(part) for part in parts)
    return f"<w:p><w:pPr>{tags(pStyle=style) if style else ''}{own}</w:pPr>{runs}</w:p>"


def table(*rows):
    """Return a table of cells that are XML, or else a paragraph's text."""
    cells = (
        "".join(f"<w:tc>{c if c.startswith('<w:') else paragraph(c)}</w:tc>" for c in row)
        for row in rows
    )
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def style(name, based_on=None, own="", look="", kind="paragraph"):
    """Return a style whose id is its name."""
    parent = tags(basedOn=based_on) if based_on else ""
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}">{tags(name=name)}{parent}'
        f"<w:pPr>{own}</w:pPr><w:rPr>{look}</w:rPr></w:style>"
    )


def definition(list_id, *levels):
    """Return a list's rules, from each level's properties."""
    rules = "".join(
        f'<w:lvl w:ilvl="{depth}">{tags(**{"start": 1, "numFmt": "decimal"} | level)}</w:lvl>'
        for depth, level in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="{list_id}">{rules}</w:abstractNum>'
        f'<w:num w:numId="{list_id}">{tags(abstractNumId=list_id)}</w:num>'
    )


def word_file(*body, styles="", numbering="", chunk=None):
    """Return a file. Its chunk is a part's name, content type and content."""
    parts = {
        "document": f"<w:body>{''.join(body)}</w:body>",
        "styles": styles,
        "numbering": numbering,
    }
    files = {f"word/{n}.xml": f"<w:{n} {_SPACES}>{xml}</w:{n}>" for n, xml in parts.items()}
    types = {f"word/{name}.xml": f"{_MAIN}.{name}+xml" for name in parts}
    types["word/document.xml"] = f"{_MAIN}.document.main+xml"
    links = [(name, name, f"{name}.xml") for name in ("styles", "numbering")]
    if chunk:
        name = f"word/{chunk[0]}"
        types[name], files[name] = chunk[1:]
        links.append(("chunk", "aFChunk", f"/{name}"))
    rules = "".join(f'<Override PartName="/{n}" ContentType="{t}"/>' for n, t in types.items())
    rules += '<Default Extension="rels" '
    rules += 'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    return as_zip(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{rules}</Types>',
            "_rels/.rels": _links([("main", "officeDocument", "word/document.xml")]),
            "word/_rels/document.xml.rels": _links(links),
        }
        | files
    )


def _links(links):
    own = "".join(
        f'<Relationship Id="{key}" Type="{_OFFICE}/{role}" Target="{target}"/>'
        for key, role, target in links
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{own}</Relationships>'
