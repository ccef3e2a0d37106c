import pytest

from gistmill.configuration import described_settings, dotted, load_settings, parse_assignments
from gistmill.errors import SettingsError


def load(*assignments, config=None):
    return load_settings(config and str(config), dotted(parse_assignments(assignments)))


def test_overrides_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    config = tmp_path / "gistmill.toml"
    config.write_text("[topics]\ncount = 3\n[phrases]\ncount = 3\n[run]\nseed = 3", "utf-8-sig")
    monkeypatch.setenv("GISTMILL_TOPICS__COUNT", "4")
    monkeypatch.setenv("GISTMILL_PHRASES__COUNT", "4")
    settings = load("topics.count=5", config=config)
    assert (settings.topics.count, settings.phrases.count, settings.run.seed) == (5, 4, 3)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("topics.cuont=3", "Did you mean topics.count"),
        ("topic.count=3", "Did you mean topics.count"),
        ("topics.count=many", "topics.count=many .*integer.*auto"),
        ("topics.count=0", "topics.count=0"),
        ("classify.method=svm", "lsa-svm"),
        ("text.stop_words=nowhere.txt", "nowhere.txt"),
        ("topics.count", "section.key=value"),
        ("filter.labels=[a", "not a list"),
    ],
)
def test_a_wrong_setting_is_one_line_with_the_remedy(assignment, message):
    with pytest.raises(SettingsError, match=message) as error:
        load(assignment)
    assert "\n" not in str(error.value)


def test_a_word_list_is_found_beside_its_configuration(tmp_path):
    (tmp_path / "stop.txt").write_text("alpha\nbeta\n")
    (tmp_path / "own.toml").write_text('text.stop_words = "stop.txt"')
    assert load(config=tmp_path / "own.toml").text.stop_words == ("alpha", "beta")


def test_the_paper_preset_brings_the_papers_topics_unless_they_are_set():
    topics = load("phrases.preset=paper", "topics.count=7").topics
    assert (topics.count, topics.alpha, topics.beta, topics.iterations) == (7, 2.0, 0.5, 1000)


def test_every_setting_is_described():
    assert [key for key, description in described_settings() if not description] == []
