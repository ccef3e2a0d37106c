"""What stands around a text's subject gives no phrases."""

import re

import pytest

from gistmill.methods.phrases.naming import topic_names, topic_phrases

FAULT = "The bluetooth speaker drops the audio stream."


def words_of(phrases):
    return set(re.findall(r"\w+", " ".join(phrases).lower()))


@pytest.mark.parametrize(
    "text",
    [
        f"Hi John, {FAULT} Thanks, Mary",
        f"hi john, {FAULT} thanks",
        f"Dear Support Team,\n\n{FAULT}\n\nKind regards,\nMary Stone\nHead of Sales, Northwind",
        f"Good morning all\n{FAULT} Please help!\n\nSent from my iPhone",
        f"{FAULT[:-1]} pls help",
        f"Thanks!\n{FAULT}",
        f"<p>Hi\xa0John,</p><p>{FAULT}</p><p>Thanks :)</p><p>Mary Stone</p>",
        f"{FAULT} Kind regards, Mary Stone Senior Account Manager",
        f"{FAULT}\n\nBR,\nMary Stone\nhead of sales and customer success",
        f"{FAULT}\n\nпн, 4 мар. 2024 г. в 09:12, Анна Смирнова <a@a.example>:\n\n> Счёт оплачен?",
        f"{FAULT}\n\nOn Mon, 5 Feb 2024, Mary Stone\n<m@a.example> wrote:\n> Is the invoice paid?",
        f"> Is the invoice paid?\n{FAULT}\n\nCheers\nMary\n\n> The parcel is late.\n",
        f"{FAULT}\nBest,\nMary\n\nFrom: John\nSent: Monday\nSubject: Bill\n\nIs the invoice paid?",
        f"{FAULT}\n\n-----Original Message-----\nIs the invoice paid?",
        f"{FAULT}\n\nThis email and its attachments are confidential. Tell the sender of errors.",
    ],
)
def test_only_the_writers_own_subject_gives_phrases(run, text):
    assert words_of(run([text]).phrases[0]) == {"bluetooth", "speaker", "audio", "stream"}


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("Добрый день, Иван!\nСломался насос.\nС уважением,\nМария Петрова", {"насос"}),
        ("张经理您好：\n打印机不能用了。\n谢谢！\n李明", {"打印机"}),
    ],
)
def test_russian_and_chinese_letters_lose_their_greetings(run, text, subject):
    assert words_of(run([text]).phrases[0]) == subject


@pytest.mark.parametrize(
    "text",
    [
        "Hi my speaker is broken.",
        "Thanks to the speaker it is loud.",
        "It is loud. Thanks\nBut now the speaker is broken again.",
        "It is the best\nSpeaker",
        "Hi team,\nThanks for the update.\nSpeaker drops hourly\nFirmware 7.2",
        "Ticket 4411\nFrom: Ann\nSent: Monday\n\nThe speaker is loud.",
        "Take this, please.\n\nFrom: Ann\nSent: Monday\nSubject: FW: Noise\n\nThe speaker is loud.",
        "Login fault.\nThis message appears in a confidential folder. The speaker is loud.",
        "The review says this:\n\n> The speaker is loud.",
        "It hums.\n```a = b\nreset(c)```\nThe speaker is loud.\n```\nstop()\n```",
    ],
)
def test_prose_that_looks_like_a_courtesy_keeps_its_phrases(run, text):
    assert "speaker" in words_of(run([text]).phrases[0])


def test_reply_without_words_of_its_own_has_no_phrases(run):
    assert run(["Thanks, John\n> Is the invoice paid?"]).phrases == [[]]


def test_forwarded_mail_keeps_its_phrases(run):
    text = f"See below.\nFrom: John\nSent: Monday\n\n{FAULT}"
    assert "audio stream" in run([text], ["FW: Monday"]).phrases[0]


def test_greetings_name_no_topic(run, articles):
    names = ["John", "Mary", "Olga", "Peter", "Linda", "Oscar", "Nina"]
    found = run(
        [
            f"Hi {names[at % 7]}, {text[:-1]} {['thanks', 'pls help'][at % 2]}"
            f"\n\nKind regards,\n{['Ann Stone, Northwind', 'Tom Hill, Globex Office'][at % 2]}"
            for at, text in enumerate(articles)
        ]
    )
    phrases = topic_phrases(found.corpus, found.topics, found.mixtures, found.model, found.settings)
    shown = words_of([*topic_names(found.topics, phrases), *map(" ".join, phrases)])
    shown |= words_of(map(" ".join, found.topics.top_words()))
    assert not shown & {
        "stone",
        "northwind",
        "globex",
        "hi",
        "thanks",
        "pls",
        "help",
        *map(str.lower, names),
    }


@pytest.mark.parametrize(
    "text",
    [
        "The fan is loud.<br /><br />Refund?",
        '<p class="note">The <span style="color: red">fan</span> is loud.</p><P>Refund?',
        "<style>p {margin: 0}</style>The fan is loud.&lt;br&gt;Refund?<!-- draft copy -->",
        "The [b]fan[/b] is loud.\\nRefund?",
        "The \x1b[1;32mfan\x1b[0m is loud. Refund?",
        f'<td nowrap>The fan is loud.<img src="data:{"iVBO" * 900}" alt="photo">Refund?',
        "The fan is loud.<!--[if gte mso 9]><xml></xml><![endif]-->{color:red}Refund?{color}",
        "The fan is loud. .caption a{font-size:12px; color:red}Refund?",
        "The fan is loud._x000D_Refund?",
        "The fan is loud.\n```python\nrotor_speed = engine.speed\n```\nRefund?",
    ],
)
def test_markup_and_code_give_no_phrases_and_offsets_still_count_into_the_cell(run, text):
    rows = run([text]).rows
    assert {text[row["start"] : row["end"]] for row in rows} == {"fan", "Refund"}


def test_name_in_angle_brackets_is_no_markup(run):
    assert "Northwind Holdings" in run(["A pump was sold to <Northwind Holdings>."]).phrases[0]


@pytest.mark.parametrize("definition", ["This is a Technical Specification (TS). ", ""])
def test_citations_promote_neither_an_acronym_nor_its_long_form(run, definition):
    cited = "".join(f"A short message is as in TS 23.0{40 + n % 5}. " for n in range(30))
    counts = {row["phrase"]: row["count"] for row in run([definition + cited]).rows}
    assert next(iter(counts)) == "short message"
    assert "TS" not in counts
    assert counts.get("Technical Specification", 0) <= 2
