"""Writes PDF files in which each text has a place of its own."""

BODY = 10


def at(x, y, text, size=BODY, font="Serif", turn=0):
    """Return the operators that draw a text, `y` points below the top of the turned page."""
    matrix = [
        f"1 0 0 1 {x} {800 - y}", f"0 1 -1 0 {y} {x}", f"-1 0 0 -1 {800 - x} {y}",
        f"0 -1 1 0 {800 - y} {800 - x}",
    ][turn]  # fmt: skip
    return f"BT /{font} {size} Tf {matrix} Tm <{text.encode('utf-16-be').hex()}> Tj ET"


def column(texts, x=50, y=100, step=13, **style):
    """Return lines one under another. An empty text leaves a gap."""
    return [at(x, y + step * n, text, **style) for n, text in enumerate(texts) if text]


def width(text, size=BODY):
    return sum(size if character >= "\u3000" else size / 2 for character in text)


def drawn(*pages, rotate=0, annotations=()):
    """Return a PDF of pages of operators, with the annotations' dictionaries on the first."""
    blocks = [high for high in range(256) if not 0xD8 <= high <= 0xE0]
    ranges = " ".join(f"<{high:02X}00> <{high:02X}FF> <{high:02X}00>" for high in blocks)
    # The private character U+E000 stands for one outside the basic plane.
    cmap = f"{len(blocks)} beginbfrange {ranges} endbfrange"
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type0 /BaseFont /{name} /Encoding /Identity-H "
        f"/ToUnicode 3 0 R /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 "
        f"/BaseFont /{name} /DW 1000 /W [0 12287 {600 if name == 'Mono' else 500}] >>] >>"
        for name in ("Serif", "Bold", "Mono")
    )
    first = 4 + len(annotations)
    notes = " ".join(f"{4 + n} 0 R" for n in range(len(annotations)))
    fields = " ".join(f"{4 + n} 0 R" for n, note in enumerate(annotations) if "/Widget" in note)
    kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {f'/AcroForm << /Fields [{fields}] >>' * bool(fields)} >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        _stream(f"begincmap {cmap} 1 beginbfchar <E000> <D83DDE00> endbfchar endcmap"),
        *(f"<< /Type /Annot {note} >>" for note in annotations),
    ]
    for number, page in enumerate(pages):
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Rotate {rotate} "
            f"/Annots [{'' if number else notes}] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << {fonts} >> >> >>"
        )
        objects.append(_stream(" ".join(page)))
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode()


def _stream(text):
    return f"<< /Length {len(text)} >>\nstream\n{text}\nendstream"
