import random
import re

import pytest

from gistmill.readers.web.blocks import html_blocks
from gistmill.readers.web.tree import parse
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
    assert paragraphs_of("a.html", page) == [
        FAN,
        "Acronyms",
        "Heat Pump (HP)",
        "Air Conditioner (AC)",
    ]


def text_of(page, name="a.html"):
    document = read_one(name, page)
    assert document.reason is None
    return document.text


def spans_of(page, kind, name="a.html"):
    document = read_one(name, page)
    return [(document.text[s.start : s.end], s.level) for s in document.spans if s.kind == kind]


@pytest.mark.parametrize(
    "page",
    [
        "<html><body><p>{}</p></body></html><p>{}</p>",
        "<html><body>{}</body>{}</html>",
        "<html><body><p>{}</BODY ></HTML>\n{}",
        "<html><body><main><p>{}</p></main></body></html><div><a href='/a'></a>{}</div>",
        "<html><body><p>{}</p></body></html><html><head><title>B</title></head><body>{}</body>",
    ],
)
def test_text_after_the_end_of_a_page_is_read(page):
    assert paragraphs_of("a.html", page.format(PUMP, FAN)) == [PUMP, FAN]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("drip irrigation<sup>12</sup> saves", "drip irrigation saves"),
        ("<b>irrigation</b><sup>1,</sup><sup>2</sup> saves", "irrigation saves"),
        ("irrigation<span style='vertical-align: super'>3</span> saves", "irrigation saves"),
        ("5 m<sup><a href='#note-2'>2</a></sup> deep", "5 m deep"),
        ("5 m<a href='#note-2'><sup>2</sup></a> deep", "5 m deep"),
        ("irrigation<a href='#_ftn1'><span>[1]</span></a> saves", "irrigation saves"),
        ("40 m<sup>2</sup> on the 1<sup>st</sup> floor", "40 m² on the 1st floor"),
        ("10<sup>6</sup> litres of H<sub>2</sub>O", "10⁶ litres of H2O"),
    ],
)
def test_footnote_marks_go_and_other_superscripts_stay(markup, text):
    assert paragraphs_of("a.html", f"<p>{PUMP}<p>{markup}") == [PUMP, text]


def test_markdown_footnotes_are_paragraphs_without_marks():
    text = f"{PUMP}[^1] Use drip irrigation[^b], not [^a-z].\n\n[^1]: Smith (2020)\n[^b]: {FAN}\n"
    expected = [f"{PUMP} Use drip irrigation, not [^a-z].", "Smith (2020)", FAN]
    assert paragraphs_of("a.md", text) == expected


def test_markdown_keeps_links_but_not_its_own_contents():
    text = f"{PUMP}\n\n- [Fans](#fans)\n  - [Vents](#vents)\n- [Pump catalogue](pumps.md)\n"
    assert paragraphs_of("a.md", text) == [PUMP, "Pump catalogue"]


@pytest.mark.parametrize(
    "markup",
    [
        "<p><span class='dropcap'>H</span>arbour cranes lift the boxes.",
        "<div class='drop-cap'>H</div>\n<p>arbour cranes lift the boxes.",
        "<div style='mso-element:dropcap-dropped'><table><tr><td><p>H</table></div>"
        "<p>arbour cranes lift the boxes.",
        "<p><img src='h.png' alt='H'>arbour cranes lift the boxes.",
    ],
)
def test_drop_cap_begins_its_word(markup):
    document = read_one("a.html", f"{markup}<p>{PUMP}")
    assert (document.title, document.text) == ("", f"Harbour cranes lift the boxes.\n\n{PUMP}")


@pytest.mark.parametrize(
    "hidden",
    [
        "<span hidden>{}</span>",
        "<span style='DISPLAY : none;mso-hide:all'>{}</span>",
        "<span style='visibility:hidden'>{}</span>",
        "<span class='label sr-only'>{}</span>",
        "<template><p>{}</p></template>",
        "<span hidden>x<b style='display:block'>y</b></span><span hidden>{}</span>",
    ],
)
def test_hidden_text_is_left_out_however_long(hidden):
    assert text_of(f"<div>The fan {hidden.format(PUMP * 9)}is loud.</div>") == "The fan is loud."


def test_page_that_a_script_would_show_is_read():
    page = f"<p>Loading</p><div style='display:none'><p>{PUMP}<p>{FAN}</div>"
    assert text_of(page).endswith(f"{PUMP}\n\n{FAN}")


def test_pronunciation_guides_are_left_out():
    page = "<p><ruby>港<rp>(</rp><rt>gǎng</rt><rp>)</rp>口<rt>kǒu</ruby>的起重机正在装卸货物。"
    assert text_of(page) == "港口的起重机正在装卸货物。"


def test_headings_nest_and_lose_their_anchors():
    page = f"""<h1>Manual</h1><h2>1 Pumps<a href="#pumps">¶</a></h2><p>{PUMP}<h4>Noise</h4><p>{FAN}
        <div role="heading" aria-level="3">Care</div><p>{FAN}
        <h2>2 <a href="/f">Fans</a></h2>{FAN}"""
    assert spans_of(page, "heading") == [("1 Pumps", 1), ("Noise", 2), ("Care", 2), ("2 Fans", 1)]


def test_listing_of_plain_words_keeps_its_lines():
    code = (
        "select the name and the price from all parts\n  where the price is low order by the name"
    )
    assert paragraphs_of("a.md", f"{PUMP}\n\n```sql\n{code}\n```") == [PUMP, f"```\n{code}\n```"]


def test_row_stays_together_with_its_links_and_paragraphs():
    page = f"""<p>{PUMP}<table><thead><tr><th>Part<th>Use</thead>
        <tr><td><a href="/fan">Fan</a> <a href="/vent">vent</a>
        <td><p>It blows.<p>It hums.</table>"""
    header, row = (text for text, _ in spans_of(page, "row"))
    assert (header, row) == ("Part | Use", "Fan vent | It blows. It hums.")


@pytest.mark.parametrize(
    "table",
    [
        "<table role='presentation'><tr><td>{}<td>{}</table>",
        "<table><tr><td>{}<td><table><tr><td>{}</table></table>",
        "<table><tr><th><table><tr><th>{}<th></table><th><table><tr><th>{}</table></table>",
    ],
)
def test_table_that_lays_out_a_page_has_no_rows(table):
    assert paragraphs_of("a.html", table.format(PUMP, FAN)) == [PUMP, FAN]


@pytest.mark.parametrize(
    "markup",
    [
        "<pre>\n  if (hot) {\n    fan(on);\n  }\n</pre>",
        "<pre><span>  if</span> (hot) {<br>    fan(on);<br>  }</pre>",
        "<pre><div>  if (hot) {</div><div>    fan(<i class='comment'>on</i>);</div>  }</pre>",
        "<code>&nbsp; if (hot) {<br>&nbsp; &nbsp; fan(on);<br>&nbsp; }</code>",
        "<table><tr><td class='linenos'><pre>1\n2\n3</pre>"
        "<td><pre>  if (hot) {\n    fan(on);\n  }</pre></table>",
    ],
)
def test_code_keeps_its_lines_and_indents(markup):
    listing = "```\n  if (hot) {\n    fan(on);\n  }\n```"
    assert text_of(f"<p>{FAN}</p>{markup}") == f"{FAN}\n\n{listing}"


def test_page_that_is_mostly_code_keeps_it_as_code():
    code = "\n".join(f"speed[{number}] = fan({number});" for number in range(40))
    assert text_of(f"<p>{FAN}</p><pre>{code}</pre>") == f"{FAN}\n\n```\n{code}\n```"


def test_caption_stays_if_it_is_prose():
    page = f"<p>{PUMP}<figure><img src='a.png'><figcaption>{FAN}</figcaption></figure>"
    assert paragraphs_of("a.html", page) == [PUMP, FAN]


def test_fragment_is_read_whole_and_can_mark_its_quotes():
    mail = f"""<div>Hello,</div><blockquote>{PUMP}<br>Ann<blockquote><p>{FAN}</blockquote>
        </blockquote>
        <ul class="footer"><li><a href="/a">Plans</a><li><a href="/b">Prices</a></ul>"""
    plain = [block.text for block in html_blocks(parse(mail))]
    marked = [block.text for block in html_blocks(parse(mail), quote_marks=True)]
    assert plain == ["Hello,", PUMP, "Ann", FAN, "Plans", "Prices"]
    assert marked == ["Hello,", f"> {PUMP}", "> Ann", f"> {FAN}", "Plans", "Prices"]


def test_broken_markup_loses_no_words():
    tags = ["table", "tr", "td", "th", "dl", "dt", "dd", "p", "h2", "li", "blockquote", "b", "pre"]
    chance = random.Random(0)
    for _ in range(300):
        page = "".join(
            f"<{chance.choice(['', '', '/'])}{chance.choice(tags)}>w{number}x "
            for number in range(25)
        )
        text = " ".join(block.text for block in html_blocks(parse(page)))
        assert len(re.findall(r"w\d+x", text)) == 25, page


@pytest.mark.parametrize(
    "sentence",
    [
        *(f"Use the <{tag}> tag here." for tag in ("script", "title", "style", "textarea")),
        *(f"Use the <{tag}> tag here." for tag in ("iframe", "video", "xml", "plaintext", "h1")),
        "Replace <your name> in each List<String> here.",
        'Add <iframe src="map.html"> to the page.',
        "Put it between <script> and </script> on the page.",
        "<script> tags load the code.",
        "<title> names the whole page.",
        "<style>标签里写的是页面的样式。",
    ],
)
def test_tag_that_markdown_only_mentions_is_text(sentence):
    text = f"# Tags\n\n{sentence}\n\n## Next\n\n**{PUMP}**\n\n<script>\ntrack()\n</script>"
    assert paragraphs_of("a.md", text) == [sentence, "Next", PUMP]


def test_html_in_markdown_is_still_markup():
    text = f"""# Tags\n\n<details><summary>More</summary>\n\n{PUMP}<br>Press <kbd>Go</kbd>.
<img src="a.png"><a name="end">\n\n</details>\n\n<style>\n\np {{}}\n\n</style>"""
    assert paragraphs_of("a.md", text) == ["More", PUMP, "Press Go."]


def test_body_of_a_note_or_a_tab_is_markdown():
    text = f"""# Care\n\n!!! warning "Hot water"\n    Never call `open()` now.\n
    === "Linux"\n\n        - one fan\n\n            sudo fan --on\n\n!!! Mind the step\n\n{PUMP}"""
    wanted = ["Hot water", "Never call open() now.", "Linux", "one fan", "sudo fan --on"]
    assert paragraphs_of("a.md", text) == [*wanted, "!!! Mind the step", PUMP]


def test_preformatted_prose_needs_no_full_stops():
    letter = "Hi all,\n\nthe pump is broken again and we need\nsomeone to look at it today\n\nBob"
    assert paragraphs_of("a.html", f"<h1>Ticket</h1><pre>{letter}</pre>") == [
        "Hi all,",
        "the pump is broken again and we need someone to look at it today",
        "Bob",
    ]


def test_preformatted_commands_are_code_without_symbols():
    commands = "\n".join(["git clone pumps", "cd pumps", "make all", "make check"] * 3)
    assert text_of(f"<p>{PUMP}<pre>{commands}</pre>") == f"{PUMP}\n\n```\n{commands}\n```"


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.html", "<h1>Notes</h1><div class='source-text'><pre>{}\n\n{}</pre></div>"),
        ("a.md", "# Notes\n\n    {}\n\n    {}"),
    ],
)
def test_prose_that_is_marked_as_code_keeps_its_paragraphs(name, markup):
    assert paragraphs_of(name, markup.format(PUMP, FAN)) == [PUMP, FAN]


@pytest.mark.parametrize(
    ("markup", "paragraphs"),
    [
        ("red<span style='display: block'>green</span>blue", ["red", "green", "blue"]),
        ("<hgroup>red</hgroup><hgroup>green</hgroup>", ["red", "green"]),
        ("red<img src='a.png'>green<svg><g/></svg>blue<img src='b.png'>.", ["red green blue."]),
        ("<label>Name</label><input><label>Town</label>", ["Name Town"]),
        ("<x-card>red</x-card><x-card>green</x-card>", ["red green"]),
        ("红色<img src='a.png'>绿色", ["红色绿色"]),
        ("<b>re</b><span style='display:inline-block'>d</span>", ["red"]),
    ],
)
def test_words_are_apart_where_a_browser_parts_them(markup, paragraphs):
    assert [block.text for block in html_blocks(parse(markup))] == paragraphs


def test_grid_with_an_article_in_one_cell_has_no_rows():
    page = f"<h1>Pumps</h1><table><tr><td>Logo<td>{f'<p>{PUMP}' * 6}<tr><td>May<td>Ann</table>"
    assert paragraphs_of("a.html", page) == ["Logo", *[PUMP] * 6, "May", "Ann"]


def test_text_after_the_end_is_no_part_of_an_unclosed_footer():
    page = f"<body><p>{PUMP}<p>{PUMP}<div class=footer>Imprint</body></html><p>{FAN}"
    assert paragraphs_of("a.html", page) == [PUMP, PUMP, FAN]


def test_front_matter_may_be_toml():
    document = read_one("a.md", f'+++\ntitle = "Pumps"\ndraft = false\n+++\n{PUMP}')
    assert (document.title, document.text) == ("Pumps", PUMP)
