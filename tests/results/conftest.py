import pytest

from tests.mill import Mill, stories, write_csv

FOREIGN = [
    {
        "id": "ru1",
        "text": "Нейронные сети учатся на примерах. Глубокой нейронной сети нужны данные.",
    },
    {"id": "ru2", "text": "Цены на нефть выросли. Нефть дорожает третий день."},
    {"id": "zh1", "text": "机器学习改变了医疗。机器学习需要数据。"},
    {"id": "zh2", "text": "足球比赛在北京举行。球队赢得了冠军。"},
    {"id": "blank", "text": " "},
]
SMALL_PARTITIONS = {"run.partition_characters": 8000, "topics.count": 3}


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """Unlabelled texts in several partitions. Snapshot 2 adds a file that repeats the id 0."""
    folder = tmp_path_factory.mktemp("plain")
    mill = Mill(folder / "store")
    rows = stories(45, ("sport", "cooking", "astronomy")) + FOREIGN
    mill.run(write_csv(folder / "first.csv", rows), settings=SMALL_PARTITIONS)
    later = [
        {"id": "0", "text": "Zeppelins carried the mail over a football match."},
        {"id": "odd", "text": "[bold]Zeppelins[/] \x1b[31mfly\x07 :smile: over [/x] harbours."},
    ]
    mill.run(write_csv(folder / "later.csv", later))
    mill.folder = folder
    return mill


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """A sheet of 60 rows, of which the first 40 have a label, with a filter for sport."""
    folder = tmp_path_factory.mktemp("labelled")
    mill = Mill(folder / "store")
    rows = stories(60, labelled=True)
    blanked = [row | {"label": ""} if number >= 40 else row for number, row in enumerate(rows)]
    settings = SMALL_PARTITIONS | {"filter.labels": ["sport"]}
    mill.run(write_csv(folder / "sheet.csv", blanked), settings=settings)
    mill.folder, mill.sheet, mill.truth = folder, blanked, rows
    return mill
