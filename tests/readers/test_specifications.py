"""A whole specification, with each kind of boilerplate, in every language and format."""

import pytest

from tests.readers.files import as_docx, as_html, as_pdf, as_text, read_one

ENGLISH = {
    "title": "Radio Link Handover",
    "cover": ["Northwind Standards Forum", "Release 4, March 2024"],
    "notice": "Copyright 2024 Northwind. No part may be reproduced without permission.",
    "header": "Northwind Standards Forum, restricted",
    "headings": ["Contents", "Scope", "Abbreviations", "Procedure", "Annex B: Change history"],
    "prose": [
        "A handover moves a call from one cell to the next while the caller travels, so that "
        "the call is never dropped at the edge of a cell.",
        "Figure 1 shows the messages that the two stations exchange before the radio link is "
        "released by the first of them.",
    ],
    "abbreviations": ["BTS\tBase Transceiver Station", "QoS\tQuality of Service"],
    "spelt out": ["Base Transceiver Station (BTS)", "Quality of Service (QoS)"],
    "caption": "Figure 1: Handover messages",
    "history": ["Date\tVersion\tChange", "2024-03-01\t4.0.1\tEditorial corrections"],
}
RUSSIAN = {
    "title": "Передача обслуживания",
    "cover": ["Северный форум стандартов", "Москва, 2024"],
    "notice": "Все права защищены. Копирование без разрешения запрещено.",
    "header": "Северный форум стандартов, проект",
    "headings": ["СОДЕРЖАНИЕ", "Назначение", "Список сокращений", "Порядок", "История изменений"],
    "prose": [
        "Передача обслуживания переводит вызов из одной соты в другую, пока абонент движется, "
        "и разговор не прерывается на границе соты.",
        "Рисунок 1 показывает сообщения, которыми станции обмениваются до того, как первая из "
        "них освободит радиоканал.",
    ],
    "abbreviations": ["БС\tбазовая станция", "СУБД\tсистема управления базами данных"],
    "spelt out": ["базовая станция (БС)", "система управления базами данных (СУБД)"],
    "caption": "Рисунок 1 – Обмен сообщениями",
    "history": ["Дата\tВерсия\tИзменение", "01.03.2024\t4.0.1\tРедакционные правки"],
}
CHINESE = {
    "title": "无线链路切换",
    "cover": ["北风标准论坛", "2024年3月发布"],
    "notice": "版权所有，未经书面许可不得复制。",
    "header": "北风标准论坛 内部资料",
    "headings": ["目 录", "范围", "缩略语", "流程", "附录B 修订记录"],
    "prose": [
        "用户移动时，切换把通话从一个小区转到相邻的小区，使通话在小区的边缘也不会中断，"
        "这是移动通信网络最基本的功能之一。",
        "图1给出了两个基站在释放无线链路之前交换的消息，其中第一条消息由源基站发出，"
        "最后一条消息由目标基站发出。",
    ],
    "abbreviations": ["BTS\t基站收发台", "QoS\t服务质量（Quality of Service）"],
    "spelt out": ["基站收发台 (BTS)", "服务质量 (QoS)", "Quality of Service (QoS)"],
    "caption": "图1 切换消息",
    "history": ["日期\t版本\t说明", "2024年3月1日\t4.0.1\t编辑性修改"],
}
CODE = ["Request ::= SEQUENCE {", "target CellIdentity,", "cause Cause OPTIONAL", "}"]
WRITERS = {
    "a.docx": lambda parts, header: as_docx(parts),
    "a.html": lambda parts, header: as_html(parts),
    "a.pdf": as_pdf,
    "a.txt": as_text,
}


def specification(words, leader):
    contents, *numbered, history = words["headings"]
    scope, abbreviations, procedure = (f"{n} {text}" for n, text in enumerate(numbered, 1))
    return [
        ("title", words["title"]),
        *(("text", text) for text in [*words["cover"], words["notice"]]),
        ("break", ""),
        ("heading", contents),
        *(
            ("text", text + leader.format(page))
            for page, text in enumerate([scope, abbreviations, procedure, history], 3)
        ),
        ("break", ""),
        ("heading", scope),
        ("text", words["prose"][0]),
        ("heading", abbreviations),
        *(("row", text) for text in words["abbreviations"]),
        ("break", ""),
        ("heading", procedure),
        ("text", words["prose"][1]),
        ("text", words["caption"]),
        *(("code", line) for line in CODE),
        ("break", ""),
        ("heading", history),
        *(("row", text) for text in words["history"]),
    ]


@pytest.mark.parametrize("leader", [" ........ {}", "\t{}", ""])
@pytest.mark.parametrize("words", [ENGLISH, RUSSIAN, CHINESE], ids=["en", "ru", "zh"])
@pytest.mark.parametrize("name", WRITERS)
def test_only_the_body_of_a_specification_is_kept(name, words, leader):
    document = read_one(name, WRITERS[name](specification(words, leader), words["header"]))
    assert document.title == words["title"]
    assert document.text.split("\n\n") == [
        f"1 {words['headings'][1]}",
        words["prose"][0],
        f"2 {words['headings'][2]}",
        *words["spelt out"],
        f"3 {words['headings'][3]}",
        words["prose"][1],
        "\n".join(["```", *CODE, "```"]),
    ]
