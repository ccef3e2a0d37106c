"""Bylines in Chinese news, which often run on from the story with no line of their own."""

import re
from collections.abc import Iterator

from gistmill.text.languages.chinese import SURNAMES

_REACH = 30  # characters before a cue at which its byline can start
_ENDS = 100  # characters at either end of a text in which a bare name counts as a credit

_HAN, _GAP = "[一-鿿]", "[ \u3000\xa0]"
_APART, _ALONE = f"(?<!{_HAN})", f"(?!{_HAN})"
_NAME = f"[{SURNAMES}]{_GAP}{{0,2}}{_HAN}{{1,2}}"
_MORE_NAMES = f"(?:(?:{_GAP}{{1,4}}|、){_HAN}{_GAP}?{_HAN}{{1,2}}?(?:报道|摄影?)?{_ALONE}){{0,8}}"
_REST = r"[^\n。，！？；（(）)\]】]{0,30}"  # of a clause
_SENTENCE = r"[^\n。！？（(）)\]】]{0,40}"  # its rest
_PRESS = f"{_HAN}{{0,5}}(?:[报報网網社刊台]|新闻|财经)"
_OUTLET = f"(?:《[^《》\n]{{2,12}}》|本站|南都|腾讯|媒体|{_PRESS})"
_DATE = r"\d{1,2}月\d{1,2}日"
_STAFF = "责任编辑|責任編輯|责编|美编|主编|编辑|編輯|校对|审核|监制|作者|撰文|撰稿|摄影|攝影|实习生"
_CREDITS = "来源|來源|出处|转自|稿源|供稿|供图|制图|摄像|图片|图源|整理|编译|原标题|公众号"

# Each rule is a cue, which is quick to search for, and what must stand directly before it.
_PEOPLE = [
    (  # 羊城晚报记者 王明、李华 报道, and the reporter who tells what he has learned
        "(?:记者|記者|通讯员|通訊員)(?![节会证站协招])"
        f"(?:[:：/]?{_NAME}(?:报道|摄影?|实习生|文|{_ALONE}))?{_MORE_NAMES}"
        f"(?:{_GAP}*+(?:摄影)?(?:报道|采写|采访){_MORE_NAMES})?",
        f"{_OUTLET}?(?:驻{_HAN}{{2,4}}|特约|特派|见习|实习|首席|摄影|高级)?",
    ),
    (  # 责任编辑：王明, 图片来源：新华社
        f"(?:{_STAFF}|{_CREDITS}){_GAP}?[:：/／|丨]{_REST}",
        f"{_APART}(?:本文|本期|文章|图片|资料|数据|消息|新闻|稿件|内容|微信|值班|实习|网络)?",
    ),
    (  # 美编 王明
        f"(?:{_STAFF}){_GAP}{{0,4}}{_NAME}(?:报道|{_ALONE}|(?=下一篇)){_MORE_NAMES}",
        f"(?:{_APART}|(?<=一篇))(?:美术|值班|实习|本报)?",
    ),
    (  # the editor who tells what he has learned
        "小编|责任编辑|编辑(?:近日|日前|从|在(?!线)|了解|获悉|点评|推荐|有话|手记|发现|认为|提醒)",
        "(?:本站|本网|本报)?",
    ),
    (f"[□■]{_GAP}?{_NAME}{_ALONE}{_MORE_NAMES}", ""),
    (f"[文图圖摄攝]{_GAP}?[/／|丨]{_REST}", f"{_APART}(?:文并|图)?"),
    (
        f"(?:摄影?|供图){_ALONE}",
        f"{_APART}(?:{_NAME}|{_OUTLET}|{_HAN}{{2,4}}{_GAP}){_GAP}?(?:文并)?",
    ),
    (f"[（(]{_NAME}{_MORE_NAMES}[）)]", f"[电電讯訊。]{_GAP}?"),
]
_OUTLETS = [
    (  # 新华社北京5月1日电
        f"(?:[电電讯訊]|专电|消息|报道)(?:{_ALONE}|(?=记者|据))",
        f"(?:{_OUTLET}(?:{_HAN}{{0,9}}|.微博.))?{_DATE}",
    ),
    (  # 本报讯
        r"(?:[电電讯訊]|专电|快讯|特稿)(?=[\s(（:：）)】]|记者)",
        f"{_OUTLET}|本报{_HAN}{{0,6}}|(?:新华|中新)[社网].{{0,18}}",
    ),
    (r"讯(?=[\s(（]|记者)", f"{_APART}{_HAN}{{1,6}}(?<![通资视音喜简短闻腾审传时和])"),
    (rf"\[\s?{_HAN}{{2,4}}站\]", ""),
    (r"消息(?=\s)", f"{_APART}{_OUTLET}"),
    (f"(?:报道|報道|報導|消息)[称说]?{_ALONE}", f"{_APART}(?:[另根]?[据據]|综合)[^\n。，]{{1,24}}"),
    (f"[（(]{_OUTLET}{_MORE_NAMES}[）)]", ""),
    ("时间", "北京|当地|美国东部|美东"),
    (f"新华社(?:发{_ALONE}|/{_HAN}{{2,3}})", ""),
]
_CALLS = [
    (
        "(?:欢迎|敬请|请|长按|扫码|扫描|点击)"
        "(?=[^\n。，]{0,14}(?:关注|订阅|转发|分享[到给]|二维码|原文|直播间|》》)"
        "|(?<=点击)查看)"
        f"{_SENTENCE}",
        f"{_APART}(?:更多{_HAN}{{0,12}})?",
    ),
    (f"关注[^\n。，]{{0,14}}(?:公众号|微信号|官方微博|官方微信){_SENTENCE}", f"{_APART}|或|即可"),
    (f"(?:长按|扫描|识别){_HAN}{{0,4}}二维码(?=即可|关注|订阅|下载){_REST}", ""),
    (
        f"(?:版权所有|版权声明|免责声明|转载请|不得转载|禁止转载|分享到[:：微朋]){_REST}",
        f"(?:未经{_HAN}{{0,10}})?",
    ),
    ("温馨提示|见下[表图]|详情请?见", ""),
    (f"[上下]一篇(?:{_ALONE}|(?=责编))", f"(?:{_APART}{_NAME})?"),
    (  # the label of a link or of a picture
        r"[（(【\[](?:微博|博客|数据|楼盘资料|(?:高清)?[组左右上下]?图|资料图片?|视频|完|化名|导读)"
        r"[）)】\]]",
        "",
    ),
]
_RULES = [
    (re.compile(cue), re.compile(f"(?:{before})\\Z")) for cue, before in _PEOPLE + _OUTLETS + _CALLS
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
    for cue, before in _RULES:
        for match in cue.finditer(text):
            if lead := before.search(text, max(match.start() - _REACH, 0), match.start()):
                yield lead.start(), match.end()
    for bare in (_OPENING.match(text), _CLOSING.search(text, max(len(text) - _ENDS, 0))):
        if bare:
            yield bare.span()
