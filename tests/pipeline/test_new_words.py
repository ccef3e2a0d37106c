import random

from gistmill import open_store
from tests.mill import stories, write_csv
from tests.text.test_new_words import ONCE_EACH, SEASON
from tests.traces import files_with

THEMES = [
    "足球 球队 教练 联赛 冠军 球迷 前锋 裁判",
    "银行 贷款 利率 股票 基金 债券 汇率 保险",
]
KEEP_TOPICS = {"run.refit_share": 9}


def news(count):
    draw = random.Random(0)
    themes = (THEMES[number % 2].split() for number in range(count))
    return [
        "".join("{}和{}都有了。".format(*draw.sample(own, 2)) for _ in range(8)) for own in themes
    ]


def table(path, texts):
    return write_csv(path, [{"id": f"{path.stem}{n}", "text": own} for n, own in enumerate(texts)])


def phrases(mill):
    return {row["phrase"] for row in mill.rows("phrases")}


def learned(mill):
    return mill.snapshot.manifest.models.generation.text.new_words


def found(mill, query):
    return {hit.id for hit in open_store(mill.store.url).search(query)}


def test_new_term_is_whole_when_its_text_is_the_collection(mill, tmp_path):
    mill.run(table(tmp_path / "a.csv", [SEASON]))
    assert "金九银十" in phrases(mill) and not {"金九银", "十不抱"} & phrases(mill)


def test_new_term_of_a_later_run_is_whole_and_can_be_found(mill, tmp_path):
    mill.run(table(tmp_path / "in/a.csv", news(20)).parent, settings=KEEP_TOPICS)
    table(tmp_path / "in/b.csv", [SEASON])
    mill.run()
    assert "new-words" not in mill.computed and "金九银十" not in learned(mill)
    assert "金九银十" in phrases(mill) and not {"金九银", "十不抱"} & phrases(mill)
    assert found(mill, "金九银十") == {"b0"}


def test_learned_word_is_found_whole_and_by_its_parts(mill, tmp_path):
    mill.run(table(tmp_path / "a.csv", ONCE_EACH + news(20)))
    assert "金九银十" in learned(mill) and "金九银十" in phrases(mill)
    assert found(mill, "金九银十") == found(mill, "金九银") == {"a0", "a1", "a2"}


def test_erasing_leaves_no_learned_word(mill, tmp_path):
    table(tmp_path / "in/a.csv", news(20))
    secret = table(tmp_path / "in/b.csv", ONCE_EACH)
    mill.run(tmp_path / "in", settings=KEEP_TOPICS)
    assert "金九银十" in learned(mill) and files_with(tmp_path / "store", ["金九银"])
    secret.unlink()
    mill.erase(secret)
    assert files_with(tmp_path / "store", ["金九银"]) == {}


def test_collection_without_chinese_learns_no_words(mill, tmp_path):
    mill.run(write_csv(tmp_path / "a.csv", stories(20)))
    assert "lda" in mill.computed and "new-words" not in mill.computed


def test_bylines_name_no_topic(mill, tmp_path):
    names = ["王小明", "李华", "张伟", "陈静", "刘洋", "赵敏", "周杰"]
    texts = [
        f"本报讯（记者 {names[n % 7]}）{text}\n责任编辑：{names[n % 5]}\n来源：江城日报"
        if n % 3
        else text
        for n, text in enumerate(news(40))
    ]
    mill.run(table(tmp_path / "a.csv", texts), settings={"topics.count": 10})
    shown = " ".join([*phrases(mill), *(row["name"] for row in mill.rows("topics"))])
    assert "球" in shown
    assert [own for own in [*names, "本报", "记者", "编辑", "来源", "日报"] if own in shown] == []
