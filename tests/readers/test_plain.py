import textwrap

from tests.readers.files import paragraphs_of, read_one


def test_text_file_keeps_its_own_offsets():
    text = "Pumps\n\n  A pump allows the classifi-\ncation of heat,\nand a well-\nknown fan too.\n"
    document = read_one("README", text.replace("\n", "\r\n"))
    assert document.title == "Pumps"
    assert {"classification", "well-known"} < set(document.text.split())
    assert [document.text.index(word) for word in ("pump", "heat", "fan")] == [
        text.index(word) for word in ("pump", "heat", "fan")
    ]


def test_wrapped_chinese_is_rejoined_and_a_list_of_headlines_is_not():
    text = "机器学习改变了医疗，机器学习也需要大量的数据和计算。" * 6
    assert paragraphs_of("a.txt", "\n".join(textwrap.wrap(text, 25))) == [text]
    headlines = "北方城市今年冬天开始用热泵供暖\n" * 8
    assert read_one("a.txt", headlines).text == headlines
