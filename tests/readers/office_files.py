"""Writes small slides, OpenDocument and RTF files.

No library writes `.doc` or `.ppt`. The files under `legacy/` are the results of the writers here,
converted with `soffice --headless --convert-to doc` (`ppt`, `rtf`) and packed with `gzip -9n`.
"""

import gzip
import html
from pathlib import Path

import pptx

from tests.readers.files import as_zip, saved

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        *((name, name) for name in ("office", "text", "style", "table", "presentation")),
        *[("draw", "drawing"), ("fo", "xsl-fo-compatible"), ("svg", "svg-compatible")],
    ]
)
_STYLES = """
<style:style style:name="Title" style:family="paragraph">
  <style:text-properties fo:font-size="28pt"/></style:style>
<style:style style:name="Heading_20_1" style:display-name="Heading 1" style:family="paragraph"
  style:default-outline-level="1"/>
<style:style style:name="Heading_20_2" style:display-name="Heading 2" style:family="paragraph"
  style:default-outline-level="2"/>
<style:style style:name="Preformatted_20_Text" style:display-name="Preformatted Text"
  style:family="paragraph"/>
<text:outline-style style:name="Outline">
  <text:outline-level-style text:level="1" style:num-format="1"/>
  <text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/>
</text:outline-style>"""
_AUTOMATIC_STYLES = """
<style:style style:name="Shape" style:family="presentation"/>
<style:style style:name="Hidden" style:family="text">
  <style:text-properties text:display="none"/></style:style>
<style:style style:name="Raised" style:family="text">
  <style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="Marked" style:family="text">
  <style:text-properties fo:font-weight="bold" fo:font-style="italic"
    style:text-line-through-style="solid"/></style:style>"""

_SIZE = 'text:anchor-type="paragraph" svg:width="5cm" svg:height="2cm"'
REPORT = f"""
<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info
  xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator>Anna</dc:creator>
  <dc:date>2024-01-01T00:00:00</dc:date></office:change-info>
  <text:p>never </text:p></text:deletion></text:changed-region></text:tracked-changes>
<text:p text:style-name="Title">Heat pumps</text:p>
<text:h text:style-name="Heading_20_1" text:outline-level="1">Scope</text:h>
<text:p>The pump <text:change text:change-id="c"/>moves <text:span text:style-name="Hidden"
  >secret </text:span>heat<text:note text:note-class="footnote"><text:note-citation>1<!--
  --></text:note-citation><text:note-body><text:p>Сноска о тепле.</text:p></text:note-body><!--
  --></text:note> to the soil<text:span text:style-name="Raised">12</text:span>.<office:annotation
  ><text:p>Check this.</text:p></office:annotation></text:p>
<text:h text:style-name="Heading_20_2" text:outline-level="2">Насосы</text:h>
<text:p>The café has <text:span text:style-name="Marked">1</text:span> of them 😀, see page
  <text:page-number>1</text:page-number>.</text:p>
<text:p><text:ruby><text:ruby-base>水电站</text:ruby-base><text:ruby-text>shuǐ diàn zhàn<!--
  --></text:ruby-text></text:ruby>为城市供电。</text:p>
<text:p>MIND THE FAN</text:p>
<text:list><text:list-item><text:p>Open the valve.</text:p></text:list-item></text:list>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>
  <table:table-cell><text:p>Pump</text:p></table:table-cell>
  <table:table-cell><text:p>Цена</text:p></table:table-cell></table:table-row></table:table>
<text:p>Boxes follow.<draw:frame {_SIZE}><draw:text-box><text:p>A frame has text.</text:p>
  </draw:text-box></draw:frame><draw:rect {_SIZE}><text:p>A shape has text.</text:p></draw:rect
  ></text:p>
<text:p text:style-name="Preformatted_20_Text">for fan in fans:</text:p>
<text:p text:style-name="Preformatted_20_Text"><text:s text:c="4"/>fan.start()</text:p>
<text:h text:style-name="Heading_20_1" text:outline-level="1">Costs</text:h>
<text:p>It costs little.</text:p>"""
"""The body of `legacy/report.doc` and `legacy/report.rtf`."""


def legacy(name):
    return gzip.decompress((Path(__file__).parent / "legacy" / f"{name}.gz").read_bytes())


def open_document(body, kind="text", manifest=""):
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    return as_zip(
        {
            "mimetype": media_type,
            "META-INF/manifest.xml": '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:'
            f'manifest:1.0"><m:file-entry m:full-path="/" m:media-type="{media_type}"/>'
            f'<m:file-entry m:full-path="content.xml" m:media-type="text/xml">{manifest}'
            '</m:file-entry><m:file-entry m:full-path="styles.xml" m:media-type="text/xml"/>'
            "</m:manifest>",
            "styles.xml": f"<office:document-styles {_NAMESPACES}><office:styles>{_STYLES}"
            "</office:styles></office:document-styles>",
            "content.xml": f"<office:document-content {_NAMESPACES}><office:automatic-styles>"
            f"{_AUTOMATIC_STYLES}</office:automatic-styles><office:body><office:{kind}>{body}"
            f"</office:{kind}></office:body></office:document-content>",
        }
    )


def frame(text, role="outline", top=0):
    return (
        f'<draw:frame presentation:class="{role}" presentation:style-name="Shape" svg:x="1cm" '
        f'svg:y="{top}cm" svg:width="9cm" svg:height="1cm"><draw:text-box>'
        f"<text:p>{text}</text:p></draw:text-box></draw:frame>"
    )


TALK = f"""
<draw:page>{frame("Heat pumps", "title")}{frame("Anna Lee", "subtitle", 5)}</draw:page>
<draw:page>{frame("Contents", "title")}{frame("Costs", top=5)}</draw:page>
<draw:page>{frame("Costs", "title")}{frame("It costs little.", top=5)}
  <presentation:notes>{frame("Name the price.", "notes")}</presentation:notes></draw:page>"""
"""The body of `legacy/talk.ppt`."""


def deck(*slides):
    """Return a presentation of slides, each a title and then the lines of its body."""
    presentation = pptx.Presentation()
    for title, *lines in slides:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(lines)
    return presentation


def rtf_escaped(text):
    units = memoryview(text.encode("utf-16")).cast("h")[1:]
    return "".join(chr(unit) if 0 < unit < 128 else rf"\u{unit}?" for unit in units)


# The writers below take (kind, text) parts: a title, and then text.


def as_odt(parts):
    styles = {"title": ' text:style-name="Title"', "text": ""}
    return open_document("".join(f"<text:p{styles[k]}>{html.escape(t)}</text:p>" for k, t in parts))


def as_odp(parts):
    frames = "".join(frame(html.escape(t), k.replace("text", "outline")) for k, t in parts)
    return open_document(f"<draw:page>{frames}</draw:page>", "presentation")


def as_pptx(parts):
    return saved(deck([text for _, text in parts]))


def as_rtf(parts):
    sizes = {"title": 56, "text": 24}
    body = "".join(rf"\pard\fs{sizes[kind]} {rtf_escaped(text)}\par" for kind, text in parts)
    return rf"{{\rtf1\ansi{body}}}"


OFFICE_WRITERS = {
    ".rtf": as_rtf,
    ".odt": as_odt,
    ".odp": as_odp,
    ".pptx": as_pptx,
    ".doc": lambda _: legacy("power.doc"),
    ".ppt": lambda _: legacy("power.ppt"),
}
"""The last two always give the parts of the contract's sample."""
