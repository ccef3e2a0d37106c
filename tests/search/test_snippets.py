from gistmill.search.snippets import QueryTerm, highlights, snippet

FILLER = "lorem ipsum dolor " * 40
CAT, DOG = QueryTerm({"cat", "Cats"}, 1.0), QueryTerm({"dog"}, 1.0)


def test_the_passage_has_the_most_distinct_terms_and_whole_words():
    passage = snippet(f"cat cat cat {FILLER} Cats\n\nchase a dog {FILLER}", [CAT, DOG])
    assert "Cats chase a dog" in passage and len(passage) <= 202
    assert passage[0] == passage[-1] == "…"
    assert set(passage.strip("…").split()) <= {*FILLER.split(), "Cats", "chase", "a", "dog"}


def test_a_text_without_the_terms_shows_its_start():
    assert snippet(f"Start {FILLER}", [CAT]).startswith("Start lorem")
    assert snippet("Short.\n", []) == "Short."
    assert snippet("", [CAT]) == ""


def test_only_whole_words_are_marked_except_in_chinese():
    assert highlights("cat, concat cats Cats", [CAT]) == [(0, 3), (17, 21)]
    assert highlights("我的cat爱学习。", [CAT, QueryTerm({"学习"}, 1.0)]) == [(2, 5), (6, 8)]
