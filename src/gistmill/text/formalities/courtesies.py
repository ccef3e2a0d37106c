"""Greetings, pleas, sign-offs with their signatures, and notices of confidentiality."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gistmill.arrays import Bools

OPENING = 600  # characters, in which a greeting may open a line
CLOSING = 800

_HELLO = (
    r"hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day)"
    r"|здравствуй(?:те)?|привет|приветствую|добр.. (?:утро|день|вечер)|уважаем.."
)
_DEAR_IN_CHINESE, _HELLO_IN_CHINESE = "尊敬的|亲爱的", "您好|你好|大家好"
_FORMAL = (
    r"(?:(?:best|kind|warm|with|thanks (?:&|and)) )+regards|regards,|best wishes|all the best|best,"
    r"|br,|(?:yours )?(?:sincerely,|faithfully,)|yours (?:truly|sincerely|faithfully)|с уважением"
    r"|с наилучшими пожеланиями|此致|祝好|顺祝商祺"
)
_THANKS = (
    r"(?:many )?(?:thanks|thank you|thx)"
    r"(?: in advance| again| a lot| (?:so|very) much| for (?:your|the|any) [a-z]+)?"
    r"|cheers|regards|sincerely|(?:заранее |большое )?(?:спасибо|благодарю)(?: большое| заранее)?"
    r"|всего доброго|谢谢[您你]?|多谢"
)
_PLEASE = (
    r"(?:please|pls|plz|kindly),? (?:help|advise|assist)|help(?: me)?,? (?:please|pls|plz)"
    r"|let (?:me|us) know|any (?:help|advice) (?:is |would be |will be )?(?:[a-z]+ly )?appreciated"
    r"|(?:请|麻烦)(?:尽快)?(?:帮忙|处理|回复)"
)
_CONFIDENTIAL = "confidential|privileged|конфиденциал|保密"
_CUES = "|".join([_HELLO, _DEAR_IN_CHINESE, _HELLO_IN_CHINESE, _FORMAL, _THANKS, _PLEASE])
_ANY = f"(?:^|[^a-z]|\\\\n)(?:{_CUES})(?:$|[^a-z])|{_CONFIDENTIAL}"

_NAME = (
    r"(?:(?:Mr|Mrs|Ms|Dr|Prof)\.|[A-ZА-ЯЁ][\w'’-]*+|all|there|team|everyone|everybody|guys|folks"
    r"|and|or|support|customer|service|sirs?|madam|colleagues|коллеги|команда|поддержка|всем|друзья)"
)
_GREETING = re.compile(
    rf"^[ \t]*+(?:(?i:{_HELLO})\b(?:,?(?: {_NAME}){{1,4}}| \w+)?(?= ?[,.!:;\r\n]| [-–—] )"
    rf"|(?:{_NAME} ){{0,2}}{_NAME}, (?:{_HELLO})\b"
    rf"|(?:{_DEAR_IN_CHINESE})\w{{1,6}}[:：，,]"
    rf"|(?:\w{{0,3}}(?:经理|总|先生|女士|老师|客服|各位|师傅|主任)[，,]?)?(?:{_HELLO_IN_CHINESE})\W)",
    re.M,
)
_SIGN_OFF = re.compile(
    rf"(?:(?<![^\n.!?。！？])[ \t]*+(?P<formal>(?i:{_FORMAL}))"
    r"(?:(?<=,)|(?=[ \t]*+(?:[,.!，！\r\n]|\Z)))"
    rf"|(?<![^\s.!?,。！？，])(?i:{_THANKS})"
    rf"(?P<name>[ ,.!，。！–—-]*+(?:{_NAME}[ ,.]*+){{1,3}}|[,，!！] ?\w{{1,12}})?"
    r"[^\w\r\n]*+(?=[\r\n]|\Z))"
)
_SIGNED = re.compile(
    rf"\s*+(?:(?:{_NAME}[ ,.]*+){{1,4}}|[\u4e00-\u9fff]{{2,3}}|\w+)[ \r]*(?:\n|\Z)"
)
_PLEA = re.compile(rf"(?i)(?<![a-z])(?:{_PLEASE})(?![a-z])")
_NOTICE = re.compile(
    r"(?is)\n[ \t]*+(?=confidentiality|disclaimer|this (?:e-?mail|message)"
    r"|the information (?:contained )?in this|(?:это|данное) (?:письмо|сообщение)|本邮件)"
    rf"(?=.{{0,300}}?(?:{_CONFIDENTIAL}))"
    r"(?=.{0,400}?(?:intended|recipient|sender|адресат|получател|收件人))"
)
_LETTER = re.compile(r"\w")
_SENTENCE = re.compile(r"(?: [a-zа-я][\w'’,]*+){3}[.!?]|\bP\.?S\b|[。？]")


def may_be_courteous(texts: Sequence[str]) -> Bools:
    """Return which texts are worth a closer look. Python's own search would be slow."""
    strings = pa.array([text.encode(errors="replace") for text in texts], pa.large_string())
    found = pc.match_substring_regex(strings, _ANY, ignore_case=True)
    return np.asarray(found.to_numpy(zero_copy_only=False))


def courtesy_ranges(text: str, end: int) -> Iterator[tuple[int, int]]:
    """Yield their character ranges in a letter that ends at `end`."""
    greetings = [match.span() for match in _GREETING.finditer(text, 0, min(end, OPENING))]
    yield from greetings
    if notice := _NOTICE.search(text, max(end - CLOSING, 0), end):
        yield notice.start(), end
        end = notice.start()
    tail, body = max(end - CLOSING, 0), greetings[0][1] if greetings else 0
    yield from (plea.span() for plea in _PLEA.finditer(text, tail, end))
    for sign_off in _SIGN_OFF.finditer(text, tail, end):
        stop = sign_off.end()
        is_signed = sign_off["formal"] or sign_off["name"] or _SIGNED.match(text, stop, end)
        if is_signed and _LETTER.search(text, body, sign_off.start()):  # thanks can open a letter
            # The signature goes on to the next line that has a sentence, such as a postscript.
            sentence = _SENTENCE.search(text, stop, end)
            stop = max(stop, text.rfind("\n", stop, sentence.start()) if sentence else end)
        yield sign_off.start(), stop
