import pytest

from gistmill import PhraseExtractor
from tests.text.test_new_words import ONCE_EACH, SEASON

# With this much more text, a document is no longer judged as a note of a few lines.
FILLER = "这是一件事，那也是一件事。" * 12


def phrases(text):
    return [own.text for own in PhraseExtractor(50).fit_transform([text])[0]]


def test_new_term_is_whole_in_a_collection_of_one_text():
    found = phrases(SEASON)
    assert found[0] == "金九银十"
    assert not [own for own in found if "不抱" in own or own.endswith("金九银")]


def test_new_term_is_whole_in_a_text_that_the_extractor_has_not_seen():
    extractor = PhraseExtractor().fit(["足球比赛今天结束，主队获得冠军。"])
    assert extractor.transform([SEASON])[0][0].text == "金九银十"


def test_saved_extractor_keeps_the_words_of_its_collection(tmp_path):
    PhraseExtractor().fit(ONCE_EACH).save(tmp_path / "saved")
    (found,) = PhraseExtractor.load(tmp_path / "saved").transform(["楼市的金九银十。"])
    assert "金九银十" in [own.text for own in found]


@pytest.mark.parametrize(
    ("sentence", "wanted", "fragment"),
    [
        ("这座城市的博物馆打算明年扩建。", "博物馆", "打算"),
        ("运动员砍下三十分。", "运动员", "砍下"),
        ("昨晚，博物馆关闭了。", "博物馆", "昨晚"),
        ("博物馆在广州建轻轨。", "博物馆", "建轻轨"),
        ("游客抱怨，博物馆搬迁太慢。", "游客", "博物馆搬迁"),
        ("博物馆靠近4号线。", "博物馆", "号线"),
        ("发动机的转速是3400rpm。", "发动机", "3400rpm"),
        ("博物馆有120平方米。", "博物馆", "平方米"),
        ("博物馆在这个圈子里。", "博物馆", "圈子里"),
        ("北京时间今天，博物馆。", "博物馆", "北京时间"),
        ("俱乐部欢迎马特-伦纳德。", "俱乐部", "马特"),
    ],
)
def test_piece_of_a_clause_or_of_a_name_is_no_phrase(sentence, wanted, fragment):
    found = phrases(sentence + FILLER)
    assert wanted in found and fragment not in found


@pytest.mark.parametrize(
    ("text", "wanted", "fragment"),
    [
        ("快递丢了，要求退款。", "快递", "快递丢"),
        ("屏幕碎了，电池坏了。", "屏幕", "电池坏"),
        ("小红书账号被封，小红书客服没有回复，我要投诉小红书。", "小红书", "投诉小红书"),
        ("我想去故宫。", "故宫", "去故宫"),
        ("点击订阅按钮后页面崩溃。", "订阅按钮", "按钮后页面"),
        ("瓜迪奥拉称赞球员。", "瓜迪奥拉", "迪奥拉"),
        ("杨紫和肖战主演新剧。", "肖战", "肖战主演"),
    ],
)
def test_brief_text_gives_its_nouns_and_names_without_their_verbs(text, wanted, fragment):
    found = phrases(text)
    assert wanted in found and fragment not in found


@pytest.mark.parametrize(
    "term", ["以旧换新", "以房养老", "供给侧", "拼多多", "饿了么", "一加", "得物", "丢件赔付"]
)
def test_word_made_like_a_clause_is_a_term_once_it_is_repeated_as_a_noun(term):
    assert term in phrases(f"{term}引起热议。去年，{term}的消息很多，网友对{term}很关心。" + FILLER)


@pytest.mark.parametrize("term", ["以旧换新", "内卷", "饿了么", "得物", "丢件赔付", "以舊換新"])
def test_kept_term_is_a_phrase_though_mentioned_once(term):
    (found,) = PhraseExtractor(50, keep=[term]).fit_transform([f"博物馆也说{term}很好。" + FILLER])
    assert term in [own.text for own in found]


def test_terms_that_end_in_a_verb_stay():
    text = "机器学习是一门学科。机器学习已用于计算机视觉、语音识别和自然语言处理。"
    assert {"机器学习", "计算机视觉", "语音识别"} <= set(phrases(text + FILLER))


def test_run_with_a_verb_counts_once_its_neighbours_vary():
    once = "专家认为楼市回暖还早。"
    assert "楼市回暖" not in phrases(once * 3 + FILLER)
    assert "楼市回暖" in phrases(once + "楼市回暖的迹象不多，银行对楼市回暖也有疑虑。" + FILLER)


def test_word_that_the_collection_uses_as_a_verb_ends_no_phrase():
    text = "球队领先，观众很高兴。对手看到球队领先就换人。" + FILLER
    others = [f"{who}已经领先了。" for who in ("主队", "客队", "我们")]
    ranked = PhraseExtractor(50).fit_transform([text, *others])
    assert "球队领先" in phrases(text)
    assert "球队领先" not in [own.text for own in ranked[0]]


def test_verb_with_its_object_is_no_phrase_unless_it_serves_as_a_noun():
    others = [f"{who}已经购买了。" for who in ("主队", "客队", "我们")]
    text = "居民购买汽车，在城里购买汽车很难，对购买汽车的人也有限制。" + FILLER
    for ending, is_phrase in [("", False), ("他的购买汽车是一件事。", True)]:
        ranked = PhraseExtractor(50).fit_transform([text + ending, *others])
        assert ("购买汽车" in [own.text for own in ranked[0]]) == is_phrase


def test_long_text_must_repeat_a_rare_run_of_words():
    once = "这是博物馆的玻璃屋顶。"
    assert "玻璃屋顶" in phrases(once + FILLER)
    assert "玻璃屋顶" not in phrases(once + FILLER * 3 + "博物馆在北京。")
    assert "玻璃屋顶" in phrases(once + FILLER * 3 + "游客对玻璃屋顶很满意。")


def test_title_vouches_for_its_terms(run):
    text = "我们做了实验。" + FILLER
    assert "煤粉燃烧" in run([text], titles=["煤粉燃烧的实验"]).phrases[0]


def test_document_with_only_doubtful_phrases_keeps_them():
    assert phrases("也回暖" + "，了" * 70) == ["回暖"]
