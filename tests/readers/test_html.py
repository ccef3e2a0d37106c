from tests.readers.files import FAN, PUMP, paragraphs_of, read_one


def test_markdown_loses_its_markup():
    text = "---\ntitle: 'Pumps'\ntags: [a]\n---\nA **heat** [pump](pump.html)\nmoves `heat`.\n"
    document = read_one("a.md", text + "\n```\npip install pump\n```\n")
    assert (document.title, document.text) == (
        "Pumps",
        "A heat pump moves heat.\n\n```\npip install pump\n```",
    )


def test_page_loses_its_furniture():
    page = f"""<?xml version="1.0" encoding="utf-8"?><html><head><title>Pumps | Northwind</title>
        <style>p {{}}</style></head><body><nav>Home</nav><div class="cookie-bar">Accept?</div>
        <ul><li><a href="/">Shop</a><li><a href="/">About us</a></ul><script>track()</script>
        <div class="with-sidebar"><h1>Pumps</h1><p>{PUMP}<!-- draft --><p hidden>Gone</p>
        <figure><figcaption>A pump</figcaption></figure>Fans &amp; <i>vent</i>s<br>{FAN}</div>
        <footer>Imprint</footer></body></html>"""
    document = read_one("a.html", page)
    assert document.title == "Pumps"
    assert document.text.split("\n\n") == [PUMP, "Fans & vents", FAN]


def test_page_that_is_one_preformatted_letter_is_kept():
    assert paragraphs_of("a.html", f"<pre>{PUMP.replace(' house', chr(10) + 'house')}</pre>") == [
        PUMP
    ]


def test_page_that_cannot_be_read_whole_says_so():
    assert "too deeply" in read_one("a.html", "<div>" * 3000 + PUMP).reason


def test_definition_list_spells_out_abbreviations():
    page = f"<p>{FAN}<h2>Acronyms</h2><dl><dt>HP<dd>Heat Pump<dt>AC<dd>Air Conditioner</dl>"
    assert paragraphs_of("a.html", page) == [FAN, "Heat Pump (HP)", "Air Conditioner (AC)"]
