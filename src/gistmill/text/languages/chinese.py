"""Chinese: tags from jieba's dictionary. Traditional and simplified spellings share a term."""

import re
from collections.abc import Callable
from functools import cached_property

from gistmill.text.corpus import Tag
from gistmill.text.ideographs import simplify
from gistmill.text.languages.language import Language

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁"
    "任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严"
    "欧莫孔常汤康易乔赖文施洪辛柯庄温季章鲁葛伍聂倪岳殷俞齐翟安颜焦关柳尚祝包梅童樊兰毕凌纪舒屈项阮"
    "蓝闵席裴甘冉苗涂符詹耿卫谷游宁霍骆房邢盛傅萧阎甄佟郎巩荣窦朴牛管單張劉陳楊黃趙吳孫馬羅鄭謝許葉"
)
"""The common ones of one character."""

_TAGS = {
    name: tag
    for names, tag in [
        ("nr nrt nrfg ns nt nz", Tag.PROPER),
        ("a ad ag b z", Tag.ADJECTIVE),
        ("v vd vg vi vq", Tag.VERB),
        ("vn an", Tag.VERBAL_NOUN),
        ("d df dg", Tag.ADVERB),
        ("m mg mq", Tag.NUMBER),
        ("p f", Tag.PREPOSITION),
        ("r rg rr rz", Tag.DETERMINER),
        ("c", Tag.CONJUNCTION),
        ("e o y u ud ug uj ul uv uz", Tag.OTHER),
    ]
    for name in names.split()
}
_CONTENT = {Tag.NOUN, Tag.PROPER, Tag.ADJECTIVE, Tag.VERB, Tag.VERBAL_NOUN}
# The dictionary files many modifiers under closed classes: 随机 and 实时 with the adverbs, 三维
# with the numbers, 西部 with the postpositions. These patterns pick them out.
_MODIFIERS = {
    Tag.ADVERB: re.compile(
        "[^不没无未也都就又再还已曾很太更只仅才早一大逐从即并总][^然地是于经]|自然"
    ),
    Tag.NUMBER: re.compile(".[维元重相]"),
    Tag.PREPOSITION: re.compile(".[部方侧海岸端]"),
    Tag.DETERMINER: re.compile("几何|自我|多样|多边|本地"),
}
_COUNT = re.compile("[〇零一二两三四五六七八九十百千万亿几]+[年月日个名位次种条项点元]?")


class Chinese(Language):
    script = "CJK"
    unknown_share = 0.2

    def knows(self, word: str) -> bool:
        # Only Japanese and Korean share these characters, and both mix them with their own.
        return True

    def parse(self, form: str, word: str) -> tuple[str, int, bool]:
        import rjieba

        simple = simplify(word)
        piece, name = rjieba.tag(simple, False)[0]
        # A word that the dictionary lacks is nearly always a name or a new noun.
        tag = _TAGS.get(name, Tag.NOUN) if piece == simple else Tag.NOUN
        if _COUNT.fullmatch(simple):
            tag = Tag.NUMBER
        elif tag in _MODIFIERS and _MODIFIERS[tag].fullmatch(simple):
            tag = Tag.ADJECTIVE
        return word, tag, tag not in _CONTENT or simple in self.stop_words

    @cached_property
    def stem(self) -> Callable[[str], str]:
        return simplify
