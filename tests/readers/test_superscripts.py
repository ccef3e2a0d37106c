import pytest

from gistmill.readers.cleaning.superscripts import raised


@pytest.mark.parametrize(
    ("before", "mark"),
    [
        ("drip irrigation", "12"),
        ("drip irrigation", "2"),
        ("It saves water.", "3"),
        ("It saves water. ", "3"),
        ("as reported (Smith)", "4"),
        ("the drought of 2019", "7"),
        ("a depth of 5 m", "[2]"),
        ("irrigation", "[citation needed]"),
        ("irrigation", "1,4–6"),
        ("irrigation", "*"),
        ("irrigation", "b"),
        ("the farmer's", "2"),
        ("капельный полив", "2"),
        ("滴灌技术", "①"),
        ("滴灌技术", "12"),
        ("soil", "a,b"),
        ("wheat", "(3, 4)"),
        ("rye", "12a"),
        ("crop", "note 1"),
        ("полив", "прим. 2"),
        ("水", "注1"),
        ("种植玉米", "2"),
    ],
)
def test_footnote_mark_is_left_out(before, mark):
    assert raised(before, mark) == ""


@pytest.mark.parametrize(
    ("before", "mark", "written"),
    [
        ("40 m", "2", "²"),
        ("40km", "2", "²"),
        ("40 м", "3", "³"),
        ("面积40m", "2", "²"),
        ("10 hm", "2", "²"),
        ("5 KM", "2", "²"),
        ("100米", "2", "²"),
        ("3万公里", "2", "²"),
        ("x", "2n", "²ⁿ"),
        ("10", "6", "⁶"),
        ("10", "−3", "⁻³"),
        ("(a + b)", "2", "²"),
        ("2", "k", "^k"),
        ("3 mol", "-1", "⁻¹"),
        ("Ca", "2+", "²⁺"),
        ("dated by ", "14", "¹⁴"),
        ("the 1", "st", "st"),
        ("the 2000", "th", "th"),
        ("M", "me", "me"),
        ("Northwind", "TM", "™"),
        ("Northwind", "®", "®"),
        ("", "1", "1 "),
        ("It is ", "small print that is only raised", "small print that is only raised"),
    ],
)
def test_superscript_keeps_its_meaning(before, mark, written):
    assert raised(before, mark) == written


def test_space_inside_a_mark_still_parts_the_words():
    assert raised("irrigation", "12 ") == " "
