import mailbox
from datetime import datetime
from email.message import EmailMessage

import pytest

from tests.readers.files import FAN, PUMP, as_docx, as_zip, read, read_one

RUSSIAN = "Насос переносит тепло из сада в дом."
SENT = datetime(2024, 2, 25, 9, 30)


def mail(text=PUMP, subject="Pumps", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Отдел <desk@north.example>", subject
    message["Date"] = "Sun, 25 Feb 2024 12:30:00 +0300"
    message.set_content(text, **options)
    return message


@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "koi8-r"])
def test_mail_brings_its_subject_date_and_sender(charset, transfer):
    found = read_one("a.eml", bytes(mail(RUSSIAN, "Насос и pump", charset=charset, cte=transfer)))
    assert (found.id, found.title, found.text) == ("a.eml", "Насос и pump", RUSSIAN)
    assert (found.date, found.sender) == (SENT, "Отдел <desk@north.example>")


@pytest.mark.parametrize("declared", ["", "Content-Type: text/plain; charset=us-ascii\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1251"])
def test_undeclared_bytes_are_decoded(declared, encoding):
    content = f"Subject: Тепловой насос\nDate: some day\n{declared}\n{RUSSIAN}\n"
    found = read_one("a.eml", content.encode(encoding))
    assert (found.title, found.text, found.date) == ("Тепловой насос", RUSSIAN, None)


def test_one_version_of_the_body_is_read_and_quotations_keep_their_marks():
    message = mail("See the HTML version.")
    message.add_alternative(f"<p>{PUMP}</p><blockquote>{FAN}</blockquote>", subtype="html")
    assert read_one("a.eml", bytes(message)).text == f"{PUMP}\n\n> {FAN}"


def test_mail_is_not_cleaned():
    text = f"Contents\nScope ..... 3\n\nFigure 1: Pump\n\n{PUMP}"
    assert read_one("a.eml", bytes(mail(text))).text == text


def test_attachments_are_documents_with_the_date_of_their_mail():
    message, binary = mail(), {"maintype": "application", "subtype": "octet-stream"}
    message.add_attachment(as_docx([("text", FAN)]), filename="Отчёт.docx", **binary)
    message.add_attachment(as_zip({"b.txt": FAN}), filename="more.zip", **binary)
    message.add_attachment(mail(RUSSIAN))
    message.add_attachment(b"no PDF", filename="scan.pdf", **binary)
    message.add_attachment(b"PNG", maintype="image", subtype="png", cid="<logo>")
    found = read("a.eml", bytes(message))
    assert [(own.id, own.text, bool(own.reason)) for own in found] == [
        ("a.eml", PUMP, False),
        ("a.eml/Отчёт.docx", FAN, False),
        ("a.eml/more.zip/b.txt", FAN, False),
        ("a.eml/attachment 3", RUSSIAN, False),
        ("a.eml/scan.pdf", "", True),
    ]
    assert {(own.date, own.sender) for own in found} == {(SENT, found[0].sender)}


def test_mbox_gives_each_message_an_id_that_outlasts_the_others(tmp_path):
    box, texts = mailbox.mbox(tmp_path / "a.mbox"), [PUMP, f"{FAN}\n\nFrom 10:30 on it hums.", FAN]
    messages = list(map(mail, texts))
    messages[1]["Message-ID"] = "<7@north.example>"
    keys = list(map(box.add, messages))
    box.flush()
    found = read("a.mbox", (tmp_path / "a.mbox").read_bytes())
    assert [own.text for own in found] == texts
    assert found[1].id == "a.mbox/7@north.example"
    box.remove(keys[0])
    box.close()
    assert read("a.mbox", (tmp_path / "a.mbox").read_bytes()) == found[1:]


def test_mail_that_breaks_off_says_so_and_keeps_its_text():
    message = mail()
    message.add_attachment(FAN * 50, filename="b.txt")
    *kept, failed = read("a.eml", bytes(message)[:-300])
    assert kept[0].text == PUMP
    assert failed.reason.startswith("a.eml breaks off before its end.")


def test_encrypted_mail_says_so():
    content = "Subject: Pumps\nContent-Type: application/pkcs7-mime\n\nMIAG"
    assert read_one("a.eml", content).reason.startswith("a.eml is encrypted.")
