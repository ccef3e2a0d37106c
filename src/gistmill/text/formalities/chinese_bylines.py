"""Bylines in Chinese news, which often run on from the story with no line of their own."""

import re
from collections.abc import Iterator

from gistmill.text.characters import code_points
from gistmill.text.ideographs import simplify_codes
from gistmill.text.languages.chinese import SURNAMES

_REACH = 30  # characters before a cue at which its byline can start
_ENDS = 100  # characters at either end of a text in which a bare name counts as a credit
_TIMES, _STORY = 4, 60  # of its own length, and characters: the least text around a doubtful cue

_HAN, _GAP = "[一-鿿]", "[ \u3000\xa0]"
_APART, _ALONE = f"(?<!{_HAN})", f"(?!{_HAN})"
_NAME = f"(?:欧阳|司马|上官|诸葛|皇甫|司徒|[{SURNAMES}]){_GAP}{{0,2}}{_HAN}{{1,2}}"
# Without a common surname, a word is a name only if more of the byline follows, or its end.
_PEN_NAME = (
    f"{_HAN}{_GAP}?{_HAN}{{1,2}}?"
    rf"(?={_GAP}*+(?:[）)\]】〕/／、\r\n]|\Z|报道|摄|实习|见习|记者|通讯员"
    f"|{_NAME}(?:报道|{_ALONE})))"
)
_MORE_NAMES = f"(?:(?:{_GAP}{{1,4}}|、)(?:{_NAME}|{_PEN_NAME})(?:报道|摄影?)?{_ALONE}){{0,8}}"
_REST = r"[^\n。，！？；（(）)\]】]{0,30}"  # of a clause
_SENTENCE = r"[^\n。！？（(）)\]】]{0,40}"  # its rest
_PRESS = f"{_HAN}{{0,5}}(?:[报网社刊台]|新闻|财经)"
_OUTLET = f"(?:《[^《》\n]{{2,12}}》|本站|南都|每经|腾讯|[A-Z]{{2}}之家|媒体|{_PRESS})"
_DATE = r"\d{1,2} ?月 ?\d{1,2} ?日"
_STAFF = "责任编辑|责编|美编|主编|编辑|校对|审核|监制|作者|撰文|撰稿|摄影|实习生"
_CREDITS = "来源|出处|转自|稿源|供稿|供图|制图|摄像|图片|图源|整理|编译|原标题|公众号"
_REPORTER = "(?:记者|通讯员)(?![节会证站协招])"
_RANK = f"(?:驻{_HAN}{{2,4}}|特约|特派|见习|实习|首席|摄影|高级)"
_SIGNED = f"(?:{_GAP}*+(?:摄影)?(?:报[道导]|采写|采访){_MORE_NAMES})?"
_LABEL = f"(?:{_STAFF}|{_CREDITS}){_GAP}?[:：/／|丨]"
_OF_STORY = f"{_APART}(?:本文|本期|文章|图片|资料|数据|消息|新闻|稿件|内容|微信|值班|实习|网络)?"
_LEARNS = "获悉|了解|得知|获知|看到|发现|走访"
# A clause that tells what happens, or what fails, is no call: 扫描二维码后无法登录.
_URGING = "(?![^\n。，！？]{0,30}(?:无法|不[了开到出能上]|没有|失败|什么|怎么|如何|吗))"

# Each rule is a cue, which is quick to search for, and what must stand directly before it.
_PEOPLE = [
    (  # 羊城晚报记者 王明、李华 报道
        f"{_REPORTER}(?:[:：/]?{_NAME}"
        f"(?:报道|摄影?|实习生|文|(?:[/／]{_HAN}{{2,4}}报[道导])|{_HAN}{{2,3}}\\d+日电|{_ALONE})"
        f"|{_GAP}++(?:(?:{_NAME}|{_HAN}{_GAP}?{_HAN}{{1,2}}?)(?:报道|摄影?)?{_ALONE})?"
        f"|(?={_LEARNS}))"
        f"{_MORE_NAMES}{_SIGNED}",
        f"{_OUTLET}?{_RANK}?",
    ),
    (  # 责任编辑：王明, 图片来源：新华社
        f"{_LABEL}{_GAP}?(?:{_NAME}|{_OUTLET}){_MORE_NAMES}{_ALONE}",
        _OF_STORY,
    ),
    (f"(?:责任编辑|责编|原标题|图片来源){_GAP}?[:：/／|丨]{_REST}", ""),
    (  # 美编 王明
        f"(?:{_STAFF}){_GAP}{{0,4}}{_NAME}(?:报道|{_ALONE}|(?=下一篇)){_MORE_NAMES}",
        f"(?:{_APART}|(?<=一篇))(?:美术|值班|实习|{_OUTLET})?",
    ),
    (  # the editor who tells what he has learned
        "小编|责任编辑|编辑(?:近日|日前|点评|推荐|有话|手记|认为|提醒"
        f"|(?=(?:[从在][^\n。，]{{0,30}})?(?:{_LEARNS})))",
        "(?:本站|本网|本报)?",
    ),
    ("编辑[从在](?!线)", f"{_APART}|(?<=[为是日天])"),
    (f"[□■]{_GAP}?{_NAME}{_ALONE}{_MORE_NAMES}", ""),
    (f"[文图摄]{_GAP}?[/／|丨]{_REST}", f"{_APART}(?:文并|图)?"),
    (
        f"(?:摄影?|供图){_ALONE}",
        f"{_APART}(?:{_NAME}|{_OUTLET}|{_HAN}{{2,4}}{_GAP}){_GAP}?(?:文并)?",
    ),
    (f"[（(]{_NAME}{_MORE_NAMES}[）)]", f"[电讯。]{_GAP}?"),
]
_OUTLETS = [
    (  # 新华社北京5月1日电
        f"(?:[电讯]|专电|消息|报道)(?:{_ALONE}|(?=记者|据))",
        f"(?:{_OUTLET}(?:{_HAN}{{0,9}}|.微博.))? ?{_DATE}",
    ),
    (  # 本报讯
        r"(?:[电讯]|专电|快讯|特稿)(?=[\s(（:：）)】]|记者)",
        f"{_OUTLET}|本报{_HAN}{{0,6}}|(?:新华|中新)[社网].{{0,18}}",
    ),
    (r"讯(?=[\s(（]|记者)", f"{_APART}{_HAN}{{1,6}}(?<![通资视音喜简短闻腾审传时和])"),
    (rf"\[\s?{_HAN}{{2,4}}站\]", ""),
    (r"消息(?=[\s:：])", f"{_APART}{_OUTLET}"),
    (f"(?:报[道导]|消息)[称说]?{_ALONE}", f"{_APART}(?:[另根]?据|综合)[^\n。，]{{1,24}}"),
    (f"[（(]{_OUTLET}{_MORE_NAMES}[）)]", ""),
    ("时间(?=[\\d今昨周])", "北京|当地|美国东部|美东"),
    (f"新华社(?:发{_ALONE}|/{_HAN}{{2,3}})", ""),
]
_CALLS = [
    (f"(?:欢迎|敬请)(?:关注|订阅|转发){_URGING}{_SENTENCE}", f"{_APART}(?:更多{_HAN}{{0,12}})?"),
    (f"(?:长按|扫描|识别){_HAN}{{0,4}}二维码(?=即可|关注|订阅|下载){_REST}", ""),
    (
        f"(?:版权所有|版权声明|免责声明|转载请|不得转载|禁止转载|分享到[:：微朋]){_REST}",
        f"(?:未经{_HAN}{{0,10}})?",
    ),
    (f"[上下]一篇(?:{_ALONE}|(?=责编))", f"(?:{_APART}{_NAME})?"),
    (  # the label of a link or of a picture
        r"[（(【\[](?:微博|博客|数据|楼盘资料|(?:高清)?[组左右上下]?图|资料图片?|视频|完|化名|导读)"
        r"[）)】\]]",
        "",
    ),
]
# Tickets and prose have these words too, so they count only beside a story.
_DOUBTFUL = [
    (f"{_REPORTER}{_MORE_NAMES}{_SIGNED}", f"{_OUTLET}?{_RANK}?"),
    (f"{_LABEL}{_REST}", _OF_STORY),
    (
        f"(?:欢迎|敬请|请(?![问帮求教])|长按|扫码|扫描|点击){_URGING}"
        "(?=[^\n。，]{0,14}(?:关注|订阅|转发|分享[到给]|二维码|原文|直播间|》》)"
        "|(?<=点击)查看)"
        f"{_SENTENCE}",
        f"{_APART}(?:更多{_HAN}{{0,12}})?",
    ),
    (
        f"关注{_URGING}[^\n。，]{{0,14}}(?:公众号|微信号|官方微博|官方微信){_SENTENCE}",
        f"{_APART}|或|即可",
    ),
    ("温馨提示|延伸阅读|相关阅读|见下[表图]|详情请?见", ""),
    ("时间", "北京|当地|美国东部|美东"),
]
_RULES = [
    (re.compile(cue), re.compile(f"(?:{before})\\Z"), rules is _DOUBTFUL)
    for rules in (_PEOPLE, _OUTLETS, _CALLS, _DOUBTFUL)
    for cue, before in rules
]

_BRACKETS = r"[（(][^（()）\n，。]{2,24}[）)]"
_BARE_NAMES = f"(?:{_OUTLET}{_GAP}?)?{_NAME}{_MORE_NAMES}"
_OPENING = re.compile(
    rf"\s*+(?:{_BRACKETS}|[\[【]\s?{_HAN}{{1,8}}[站讯][\]】]"
    rf"|(?:{_NAME}(?=\s)|{_OUTLET})(?=\s*+{_DATE}))"
)
_CLOSING = re.compile(
    rf"(?<=[。！？”）)])(?:\s*+(?:{_BRACKETS}|据?{_OUTLET}|{_BARE_NAMES})){{1,3}}\s*+\Z"
)


def chinese_byline_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yield the character ranges of bylines, datelines, credits and calls to follow or share."""
    text = simplify_codes(code_points(text)).tobytes().decode("utf-32-le", "surrogatepass")
    for cue, before, is_doubtful in _RULES:
        for match in cue.finditer(text):
            if is_doubtful and len(text) < max(_TIMES * len(match[0]), _STORY):
                continue
            if lead := before.search(text, max(match.start() - _REACH, 0), match.start()):
                yield lead.start(), match.end()
    for bare in (_OPENING.match(text), _CLOSING.search(text, max(len(text) - _ENDS, 0))):
        if bare:
            yield bare.span()
