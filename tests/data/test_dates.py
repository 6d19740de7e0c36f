import numpy as np
import pytest

from cutline.data import Kind, Question, Refusal


def with_dates(*dates):
    return "y,s,date\n" + "".join(f'{row % 2},0.{row + 1},"{date}"\n' for row, date in enumerate(dates))


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31", "2024-01-31"),
        ("31/01/2024", "2024-01-31"),
        ("1/31/24", "2024-01-31"),
        ("31.01.2024", "2024-01-31"),
        ("31 Jan 2024", "2024-01-31"),
        ("31-JAN-24", "2024-01-31"),
        ("31JAN2024:14:05:00", "2024-01-31T14:05"),
        ("Wednesday, January 31st, 2024", "2024-01-31"),
        ("31. März 2024", "2024-03-31"),
        ("20240131", "2024-01-31"),
        ("2024-01", "2024-01-01"),
        ("45322", "2024-01-31"),
        ("45322.75", "2024-01-31T18:00"),
        ("1706709900", "2024-01-31T14:05"),
        ("2024-01-31T14:05:09.123+02:00", "2024-01-31T14:05:09"),
        ("1/31/2024 12:05 AM", "2024-01-31T00:05"),
        ("1/31/2024 2:05:09 PM", "2024-01-31T14:05:09"),
    ],
)
def test_usual_spellings(read, text, moment):
    dataset = read(with_dates(text, "", "NA"), scores=("s",))
    assert dataset.kinds["date"] is Kind.DATE
    np.testing.assert_array_equal(dataset.dates("date"), np.array([moment, "NaT", "NaT"], "datetime64[s]"))


def test_one_date_settles_the_order_for_all(read):
    assert str(read(with_dates("01/02/2024", "01/13/2024")).dates("date")[0]) == "2024-01-02T00:00:00"


@pytest.mark.parametrize(("day_first", "month"), [(True, "2024-02"), (False, "2024-01")])
def test_an_order_that_nothing_settles_is_asked_about(read, day_first, month):
    text = with_dates("03/03/2024", "01/02/2024")
    with pytest.raises(Question, match="“01/02/2024” on line 3"):
        read(text).dates("date")
    assert str(read(text, day_first=day_first).dates("date")[1]).startswith(month)


@pytest.mark.parametrize("text", ["2023-02-29", "2024-13-01", "2024-01-31 23:75", "2024-01-31 23:59:75", "soon"])
def test_what_is_no_date_is_refused(read, text):
    with pytest.raises(Refusal, match=f"{text}” on line 3"):
        read(with_dates("2024-01-31", text)).dates("date")
