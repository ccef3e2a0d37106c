import random

import pytest

from gistmill import PhraseExtractor
from gistmill.text.formalities.bylines import byline_ranges

STORIES = {
    "zh": ("地铁集团公布了新的票价方案。票价方案将在地铁全线实行。", "票价方案"),
    "en": ("The central bank cut interest rates. Interest rates may fall again.", "interest rates"),
    "ru": ("Центральный банк снизил ставку. Ставка может снизиться снова.", "ставка"),
}


def phrases(text):
    return [own.text for own in PhraseExtractor(50).fit_transform([text])[0]]


@pytest.mark.parametrize(
    ("language", "layout", "words"),
    [
        ("zh", "本报讯（记者 王小明 通讯员 李华）{}", "本报 记者 王小明 通讯员 李华"),
        ("zh", "江城晚报讯 记者周小林、实习生陈静报道：{}", "晚报 记者 周小林 实习生 陈静"),
        ("zh", "新华社武汉5月6日电（刘大海）{}", "新华社 武汉 刘大海"),
        ("zh", "据《江城日报》报道，{}", "江城 日报"),
        ("zh", "{}记者了解到，编辑从地铁集团获悉。", "记者 编辑"),
        ("zh", "{}\n责任编辑：张伟\n来源：江城日报", "编辑 张伟 来源 日报"),
        ("zh", "{}（编辑 张伟）", "编辑 张伟"),
        ("zh", "{}\n責任編輯：張偉", "編輯 張偉"),
        ("zh", "{}文/赵小青 图/孙大海", "赵小青 孙大海"),
        ("zh", "王小明 摄\n{}", "王小明"),
        ("zh", "{}（江城晚报 晓风）", "晚报 晓风"),
        ("zh", "{}欢迎关注我们的微信公众号，获取更多资讯。", "微信 公众 资讯"),
        ("zh", "（记者 欧阳明月）{}", "记者 欧阳"),
        ("zh", "江城网消息：{}", "江城 消息"),
        ("zh", "江城晚报编辑 廖小丹　{}", "江城 编辑 小丹"),
        ("zh", "IT之家 5 月 6 日消息，{}", "IT 消息"),
        ("zh", "〔記者林小明／台北報導〕{}圖片來源：江城報", "記者 小明 台北 圖片 江城"),
        ("en", "By Jane Doe, staff writer\n{}", "Jane writer"),
        ("en", "By José Álvarez\n{}", "José Álvarez"),
        ("en", "(CNN) — {}", "CNN"),
        ("ru", "{} Об этом сообщает РИА Новости.", "РИА Новости"),
        ("ru", "Москва. 5 мая. INTERFAX.RU - {}", "Москва INTERFAX"),
        ("ru", "{}\nАвтор — Анна Смирнова", "Автор Смирнова"),
        ("ru", "{}\nИван Петров, специально для «Ведомостей»", "Петров Ведомост"),
        ("en", "By Jane Doe and John Roe\n\n{}", "Jane Roe"),
        ("en", "LISBON, May 5 (Reuters) - {}", "LISBON Reuters"),
        ("en", "{} (Reporting by Tom Hill; Editing by Sue Kim)", "Hill Kim Editing"),
        ("en", "Photo: Ann Lee/Getty Images\n{}", "Photo Lee Getty"),
        ("en", "{} Tom Hill contributed to this report.", "Hill report"),
        ("en", "{}\nFollow us on Twitter for more news.", "Twitter news"),
        ("ru", "МОСКВА, 5 мая — РИА Новости. {}", "МОСКВА РИА"),
        ("ru", "{} Фото: Иван Петров / ТАСС", "Фото Петров ТАСС"),
        ("ru", '{} Это так, сообщает "Интерфакс".', "Интерфакс"),
        ("ru", "{}\nАвтор: Анна Смирнова\nПодписывайтесь на наш канал", "Автор Смирнова канал"),
    ],
)
def test_byline_gives_no_phrases(language, layout, words):
    story, subject = STORIES[language]
    found = " | ".join(phrases(layout.format(story))).lower()
    assert subject in found
    assert [word for word in words.lower().split() if word in found] == []


@pytest.mark.parametrize(
    "text",
    [
        "基因编辑是一项新技术。视频编辑工具也很多。",
        "收入来源：工资和奖金。公司招聘实习生，举行记者招待会。",
        "手机没电 充电也不行。腾讯 发布了新的通讯 软件。",
        "By default the port is closed.\nEditor: opens slowly",
        "Domain Name System (DNS) - a naming system. The source: a spring.",
        "Иванов - Герой России. Источник питания сломан.",
        "请问怎么取消订阅会员服务？",
        "扫描二维码后无法登录账号",
        "点击查看订单详情时白屏",
        "关注公众号后没有收到优惠券",
        "图片/视频上传失败",
        "审核：订单退款申请一直没有通过",
        "基因编辑在农业中的应用",
        "记者权益需要保护",
        "Click here does nothing on the checkout page",
        "The site is slow. Share on Facebook button crashes the Android app.",
        "The login page crashes.\nSource: Kubernetes Ingress Controller",
        "Как пишет Достоевский, красота спасет мир.",
        "Нефть подорожала, сообщает Министерство финансов.",
    ],
)
def test_prose_with_the_words_of_a_byline_is_left_alone(text):
    assert list(byline_ranges(text)) == []


@pytest.mark.parametrize(
    ("language", "call"), [("zh", "点击查看原文"), ("en", "\nClick here for more")]
)
def test_everyday_words_are_a_call_only_beside_a_story(language, call):
    assert not list(byline_ranges(call))
    assert list(byline_ranges(STORIES[language][0] * 3 + call))


def test_complaint_in_a_long_text_is_no_call():
    assert not list(
        byline_ranges(STORIES["zh"][0] * 4 + "扫描二维码后无法登录。请问怎么取消订阅？")
    )


def test_first_word_of_a_story_is_no_second_reporter():
    assert "特斯拉" in phrases("新华社记者 张三　特斯拉：销量大增。")


def test_document_that_is_only_a_byline_has_no_phrases():
    assert phrases("责编 王小明 / 美编 李华 / 校对 张伟") == []


def test_ranges_lie_within_any_text():
    draw = random.Random(0)
    pieces = [*"：（）王明讯电报。\n(). ", "记者", "编辑", "By", "Photo:", "5月6日"]
    for _ in range(500):
        text = "".join(draw.choices(pieces, k=draw.randrange(30)))
        assert all(0 <= start <= end <= len(text) for start, end in byline_ranges(text))
