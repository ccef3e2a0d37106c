"""Which part of a page is its content, and what its title is."""

import pytest

from tests.readers.files import FAN, PUMP, paragraphs_of, read_one

PRUNING = "Pruning apple trees"
STORY = [
    f"In week {number} of the winter the same thing happens again. {PUMP}" for number in range(8)
]
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in STORY)
AS_ARTICLE = "<meta property='og:type' content='article'>"
MENU = "<ul>" + "".join(f"<li><a href='/{n}'>Section {n}</a>" for n in range(25)) + "</ul>"


def on_site(content, head=""):
    return f"""<html><head><title>{PRUNING} | Garden Diary</title>{head}</head><body>
        <div class="top">{MENU}</div><div class="page"><h1>{PRUNING}</h1>{content}</div>
        <div id="pageFooter">Garden Diary keeps its rights.</div></body></html>"""


@pytest.mark.parametrize(
    ("head", "top"),
    [
        (f"<title>Garden Diary: {PRUNING}</title>", f"<h1>Garden Diary</h1><h3>{PRUNING}</h3>"),
        (f"<title>{PRUNING} - Garden Diary</title>", f"<h1>Garden Diary</h1><h2>{PRUNING}</h2>"),
        (
            f"<title>The Northwind Valley Gardening Society » {PRUNING}</title>",
            f"<h1>The Northwind Valley Gardening Society</h1><h1>{PRUNING}</h1>",
        ),
        (f"<title>Garden Diary | {PRUNING}</title>", "<h1><a href='/'>Garden Diary</a></h1>"),
        (f"<title>{PRUNING}_Diary_Northwind</title>", f"<h1>{PRUNING}</h1>"),
        (f"<title>{PRUNING} | Diary</title>", ""),
        (
            "<title>Garden Diary</title>",
            f"<h1 class='site-title'>Garden Diary</h1><h2>{PRUNING}</h2>",
        ),
        ("<title>Untitled Document</title>", f"<h1>{PRUNING}</h1>"),
        (
            f"<title>Garden Diary: {PRUNING}</title><meta property='og:title' content='{PRUNING}'>",
            "<h1>Garden Diary</h1>",
        ),
    ],
)
def test_title_is_the_articles_and_not_the_sites(head, top):
    document = read_one("a.html", f"<html><head>{head}</head><body>{top}{BODY}")
    assert (document.title, document.text.split("\n\n")) == (PRUNING, STORY)


@pytest.mark.parametrize(
    ("declared", "title"),
    [
        ("苹果树的冬季修剪方法_园艺频道_北风网", "苹果树的冬季修剪方法"),
        ("Обрезка яблонь зимой — Дневник", "Обрезка яблонь зимой"),
        ("Обрезка яблонь по-новому", "Обрезка яблонь по-новому"),
        ("Apple trees in winter: a guide", "Apple trees in winter: a guide"),
    ],
)
def test_declared_title_loses_only_the_sites_name(declared, title):
    assert read_one("a.html", f"<title>{declared}</title>{BODY}").title == title


@pytest.mark.parametrize(
    "buttons",
    [
        "<div class='postShareButtons'>Share this: <a href='#'>Email</a></div>",
        "<div><a href='#'>Share on Facebook</a> | <a href='#'>Tweet</a></div>",
        "<p><a href='https://example.org/sharer.php?u=1'>Share on Facebook</a></p>",
        "<button>Share</button>",
    ],
)
def test_share_buttons_are_left_out(buttons):
    assert paragraphs_of("a.html", on_site(BODY + buttons)) == STORY


def test_article_loses_its_comments_and_teasers_however_long():
    teaser = f"<div><h3><a href='/pears'>Pears</a></h3><p>{PUMP}</p></div>"
    page = f"""<div class="byline">By Ann Reed</div><div class="lead">{PUMP}</div>
        <div class="text">{BODY}</div><div class="box">Write to us. {PUMP}</div>
        <div>{teaser * 20}</div><div id="comments">{BODY * 3}</div>"""
    assert paragraphs_of("a.html", on_site(page, AS_ARTICLE)) == [PUMP, *STORY]


POSTS = [" ".join(STORY), "Thanks!", FAN, "Mine broke too."]
NAMES = [f"Northwind garden pump, model {number}" for number in range(30)]
WHOLE = {
    "thread": ("".join(f"<div class='post bg{n}'>{p}</div>" for n, p in enumerate(POSTS)), POSTS),
    "thread of comments": ("".join(f"<div class='comment'>{p}</div>" for p in STORY), STORY),
    "questions": (
        f"""{BODY}<h3><button aria-controls="a1">Noise</button></h3><div id="a1" hidden>{FAN}</div>
        <button>Is it cheap?</button><div class="answer" style="display:none">Yes.</div>
        <details><summary>Does it last?</summary>For years.</details>""",
        ["Noise", FAN, "Is it cheap?", "Yes.", "Does it last?", "For years."],
    ),
    "products": (
        "".join(f"<div class='card'><h3><a href='/p'>{n}</a></h3>€120</div>" for n in NAMES)
        + f"<div class='about'>{BODY}</div>",
        [*NAMES, *STORY],
    ),
    "bare catalogue": ("".join(f"<li><a href='/p'>{name}</a>" for name in NAMES), NAMES),
    "dishes": (
        f"{BODY}<ul class='menu'><li>Apple pie<li>Pear tart</ul>",
        ["Apple pie", "Pear tart"],
    ),
    "manual": (
        f"""<div class="synopsis"><pre>prune(tree);</pre></div><div class="text">{BODY}
        <div class="sidebar">{FAN}</div><p>Set the <span class="cookie">timer</span>. {PUMP}</p>
        <p>See these:</p><ul><li><a href="/s">Saws</a><li><a href="/l">Ladders</a></ul></div>
        <div class="limits"><table><tr><th>Tree<th>Cuts
        <tr><td class="author">Apple<td>4</table></div>""",
        ["```\nprune(tree);\n```", FAN, f"Set the timer. {PUMP}", "Saws", "Apple | 4", *STORY],
    ),
}


@pytest.mark.parametrize("head", ["", AS_ARTICLE], ids=["plain", "called an article"])
@pytest.mark.parametrize("kind", WHOLE)
def test_page_that_is_no_article_stays_whole(kind, head):
    content, wanted = WHOLE[kind]
    paragraphs = paragraphs_of("a.html", on_site(content, head))
    assert [text for text in wanted if text not in paragraphs] == []


def test_replies_stay_unless_the_page_is_an_article():
    page = on_site(f"<div class='question'>{BODY}</div><div class='comments'>{FAN}</div>")
    assert paragraphs_of("a.html", page) == [*STORY, FAN]


def test_saved_mail_stays_whole():
    mail = f"""<table width="600"><tr><td><div>Dear Ann,</div><div class="text">{BODY}</div>
        <table><tr><td>Pump<td>€120<tr><td>Fan<td>€40</table>
        <div><a href="/o">See your order</a></div>
        <div class="sign">Bob</div></table>"""
    document = read_one("a.html", f"<title>Your order</title>{mail}")
    rest = ["Pump | €120", "Fan | €40", "See your order", "Bob"]
    assert document.text.split("\n\n") == ["Dear Ann,", *STORY, *rest]


def test_page_saved_by_word_stays_whole():
    page = f"""<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><title>Pumps</title>
        <!--[if gte mso 9]><xml><o:Author>Ann</o:Author></xml><![endif]--></head><body>
        <div class=WordSection1><p class=MsoTitle>Pumps<o:p></o:p></p>{BODY}
        <p class=MsoListParagraph><![if !supportLists]><span>1.<span>&nbsp;&nbsp; </span></span>
        <![endif]>Oil the fan<a href="#_ftn1"><span class=MsoFootnoteReference>[1]</span></a>.
        </div><div class=WordSection2><p>Ann Reed</p></div>
        <div><div id=ftn1><p class=MsoFootnoteText><a href="#_ftnref1">[1]</a> {FAN}</div></div>"""
    document = read_one("a.html", page)
    assert document.title == "Pumps"
    assert document.text.split("\n\n") == [*STORY, "1. Oil the fan.", "Ann Reed", FAN]


def test_first_page_of_a_site_keeps_its_name_as_the_title():
    page = f"<title>Garden Diary</title><h1><a href='/'>Garden Diary</a></h1>{BODY}"
    document = read_one("a.html", page)
    assert (document.title, document.text.split("\n\n")) == ("Garden Diary", STORY)


def test_heading_that_links_to_another_site_stays():
    page = on_site(f"<h2><a href='https://example.org/'>Saws</a></h2>{BODY}", AS_ARTICLE)
    assert paragraphs_of("a.html", page) == ["Saws", *STORY]


def test_title_that_is_a_sentence_is_not_repeated():
    document = read_one("a.html", f"<title>{FAN}</title><h1>{FAN}</h1><h2>Noise</h2>{PUMP}")
    assert (document.title, document.text) == (FAN, f"Noise\n\n{PUMP}")


@pytest.mark.parametrize(
    ("declared", "top", "title"),
    [
        (f"Garden Diary: {PRUNING}", f"<div class='posttitle'>{PRUNING}</div>", PRUNING),
        (f"Garden Diary | {PRUNING}", f"<p><b>{PRUNING}</b></p>", PRUNING),
        (f"{PRUNING} - Garden Diary", f"<div>{PRUNING}</div>", PRUNING),
        (
            f"{PRUNING} | Garden Diary",
            "<h2>How to prune apple trees</h2>",
            "How to prune apple trees",
        ),
    ],
)
def test_title_below_the_sites_name_need_not_be_the_same_heading(declared, top, title):
    document = read_one("a.html", f"<title>{declared}</title><h1>Garden Diary</h1>{top}{BODY}")
    assert (document.title, document.text.split("\n\n")) == (title, STORY)


@pytest.mark.parametrize(
    ("declared", "below"),
    [
        ("Apples | The Garden Diary", "<div>The Garden Diary</div>"),
        ("Apples | The Garden Diary", "<h2>Why the garden needs a diary</h2>"),
        ("Apples | Diary", "<p><b>Diary</b></p>"),
        ("Apples: a guide for growers", "<p class='subtitle'>A guide for growers</p>"),
    ],
)
def test_sites_name_or_subtitle_below_the_heading_is_not_the_title(declared, below):
    page = f"<title>{declared}</title><h1>Apples</h1>{below}{BODY}"
    assert read_one("a.html", page).title == "Apples"


def test_heading_at_the_end_of_a_page_is_not_its_title():
    document = read_one("a.html", f"<title>{PRUNING}</title>{BODY}<h1>Appendix</h1><p>{FAN}")
    assert (document.title, document.text.split("\n\n")) == (PRUNING, [*STORY, "Appendix", FAN])


def test_chapter_of_a_manual_is_titled_by_its_numbered_heading():
    page = f"<title>Saws (Orchard: a handbook)</title><h3>2.1 Saws</h3>{BODY}"
    assert read_one("a.html", page).title == "2.1 Saws"


def test_one_article_element_removes_no_replies_or_chapters():
    page = f"<div class='reply'>Thanks!</div><article>{BODY}</article><section>{FAN}</section>"
    assert paragraphs_of("a.html", on_site(page)) == ["Thanks!", *STORY, FAN]


@pytest.mark.parametrize("tag", ["div", "article"])
def test_article_keeps_a_section_beside_its_body(tag):
    page = f"<{tag}>{BODY}</{tag}><div class='end'><h2>Conclusion</h2><p>{FAN}</div>"
    assert paragraphs_of("a.html", on_site(page, AS_ARTICLE)) == [*STORY, "Conclusion", FAN]


def test_article_keeps_its_authors_note_but_not_the_portrait():
    page = f"""<div class="entry-content">{BODY}<div class="author-note"><p>{FAN}</div>
        <div class="author-bio"><p>Ann Reed writes about orchards.</div></div>"""
    assert paragraphs_of("a.html", on_site(page)) == [*STORY, FAN]


@pytest.mark.parametrize(
    "name", ["market-share", "data-sharing", "consent-form", "cookie-recipe", "ad-hoc", "no-footer"]
)
def test_one_word_of_a_name_removes_nothing(name):
    part = f"<div class='{name}'><p>{FAN}<ul><li>Two eggs</ul><button>I agree</button></div>"
    assert paragraphs_of("a.html", on_site(BODY + part)) == [*STORY, FAN, "Two eggs"]


@pytest.mark.parametrize("name", ["id='cookies'", "class='banner'"])
def test_heading_with_prose_is_no_widget(name):
    page = on_site(f"<div {name}><h2>Fans</h2><p>{FAN}</div>{BODY}")
    assert paragraphs_of("a.html", page) == ["Fans", FAN, *STORY]


def test_name_removes_no_words_from_a_sentence():
    page = on_site(f"{BODY}<ul><li>Its <span class='share'>share price</span> fell today.</ul>")
    assert paragraphs_of("a.html", page) == [*STORY, "Its share price fell today."]


@pytest.mark.parametrize(
    "widget",
    [
        "<div class='cookie-notice'><p>This site keeps cookies on your computer.</div>",
        "<div id='acme-consent-root'><h2>Privacy</h2><p>This site keeps cookies on your computer."
        "</p><button>Accept all</button></div>",
        "<div class='ad-slot'>Buy two saws for the price of one.</div>",
        "<div>分享到：<a href='#'>微信</a><a href='#'>微博</a></div>",
        "<p>Поделиться: <a href='https://example.org/share.php?u=1'>ВК</a></p>",
    ],
)
def test_widget_is_known_by_its_whole_name_or_its_words(widget):
    assert paragraphs_of("a.html", on_site(BODY + widget)) == STORY
