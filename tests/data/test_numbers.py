import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.data import Question
from cutline.data.values.arrays import texts_of
from cutline.data.values.numbers import is_number, parse_numbers


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (".5", 0.5),
        ("+1e-3", 0.001),
        ("1,5E+03", 1500),
        ("0,30000000000000004", 0.30000000000000004),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("0,123", 0.123),
        ("−0.25", -0.25),
        ("0.25-", -0.25),
        ("(0.25)", -0.25),
        ("1.1%", 0.011),
        ("57,5\u00a0%", 0.575),
        ("$1,200.50", 1200.5),
        (" 0.5 ", 0.5),
        ("-Inf", -np.inf),
        ("∞", np.inf),
    ],
)
@pytest.mark.parametrize("mark", [".", ",", None])
def test_a_number_that_can_be_read_one_way_needs_no_decimal_mark(text, value, mark):
    assert parse_numbers(texts_of([text]), mark).values.tolist() == [value]


@pytest.mark.parametrize("text", ["about 0.9", "<0.01", "1.2.3", "01.02.2024", "1,2,3", "0x10", "1_000", "1 2", "%"])
def test_other_text_is_no_number(text):
    assert parse_numbers(texts_of(["1", text]), ".").odd == {text: 1}


@given(st.lists(st.floats(allow_nan=False), min_size=1), st.sampled_from(".,"))
def test_every_float_reads_back_exactly(values, mark):
    texts = texts_of([repr(value).replace(".", mark) for value in values])
    assert parse_numbers(texts, mark).values.tolist() == values


@given(st.lists(st.text("019.,e-+%() '€∞", max_size=7)), st.sampled_from([".", ",", None]))
def test_the_preview_and_the_parser_agree_on_what_is_a_number(texts, mark):
    values = parse_numbers(texts_of(texts), mark).values
    assert (~np.isnan(values)).tolist() == [is_number(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("y;s\n1;1.234\n0;0,5\n", [1234, 0.5]),
        ("y;s\n1;1,234\n0;0,5\n", [1.234, 0.5]),
        ("y;s;age\n1;1.234;30,5\n0;2.500;41\n", [1234, 2500]),
        ("y,s\n1,1.234\n0,2.500\n", [1.234, 2.5]),
    ],
)
def test_other_numbers_settle_an_ambiguous_one(read, text, scores):
    assert read(text, scores=("s",)).scores["s"].tolist() == scores


@pytest.mark.parametrize("text", ["y;s\n1;1.234\n0;2.500\n", "y\ts\n1\t1,234\n0\t2,500\n"])
def test_a_number_that_nothing_settles_is_asked_about(read, text):
    with pytest.raises(Question, match=r"1[.,]234.*line 2"):
        read(text)
    assert {read(text, decimal_mark=mark).scores["s"][0] for mark in ".,"} == {1.234, 1234}


def test_text_among_scores_is_asked_about_and_can_be_accepted(read):
    text = "y,s\n1,0.9\n0,error\n0,0.2\n"
    with pytest.raises(Question, match="“error” on line 3") as asked:
        read(text)
    np.testing.assert_array_equal(read(text, **asked.value.answers[0].roles).scores["s"], [0.9, np.nan, 0.2])


def test_a_number_can_be_declared_to_mean_no_score(read):
    np.testing.assert_array_equal(read("y,s\n1,0.9\n0,-999\n", missing_scores=("-999",)).scores["s"], [0.9, np.nan])
