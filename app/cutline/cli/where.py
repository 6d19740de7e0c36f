"""The --where option."""

import re
from datetime import date
from functools import reduce

from cutline.analysis import formats
from cutline.analysis.columns import BLANK, DateFilter, Filter, RangeFilter, ValueFilter, narrowed, values_of
from cutline.data import Dataset, Kind
from cutline.data.refusal import Refusal
from cutline.data.wording import listed

DAY = re.compile(r"\d{4}-\d\d-\d\d")


def filters_from(conditions: list[str], dataset: Dataset) -> tuple[Filter, ...]:
    """Values given for one column are alternatives; everything else must hold together."""
    given: dict[tuple[str, str], list[str]] = {}
    for condition in conditions:
        column, relation, value = _parts(condition, dataset)
        given.setdefault((column, relation), []).append(value)
    filters: list[Filter] = []
    for (column, relation), values in given.items():
        if relation in ("<=", ">="):
            filters += [_limit(column, value, lower=relation == ">=") for value in values]
        elif relation == "=" and dataset.kinds[column] is Kind.DATE and len(values) == 1 and DAY.fullmatch(values[0]):
            filters.append(DateFilter(column, _day(values[0]), _day(values[0])))
        else:
            filters.append(ValueFilter(column, _spelled(dataset, column, values), exclude=relation == "!="))
    return reduce(narrowed, filters, ())


def _parts(condition: str, dataset: Dataset) -> tuple[str, str, str]:
    """A column's name may hold a sign of its own, as "P(class=yes)" does."""
    signs = list(re.finditer(r"[<>!]?=", condition))
    if not signs:
        hint = "Write COL=VALUE, COL!=VALUE, COL>=X or COL<=X."
        raise Refusal(f"“{condition}” is not a condition.", option_hint=hint)
    names = {column.casefold() for column in dataset.columns}
    sign = next((sign for sign in signs if condition[: sign.start()].strip().casefold() in names), signs[0])
    return dataset.column_named(condition[: sign.start()]), sign[0], condition[sign.end() :].strip()


def _spelled(dataset: Dataset, column: str, values: list[str]) -> tuple[str, ...]:
    """As the file spells them."""
    codes, texts = values_of(dataset, column)
    texts += (BLANK,) * bool((codes < 0).any())
    spellings: dict[str, str] = {}
    for text in texts:
        spellings.setdefault(text.casefold(), text)
    for value in values:
        if (value.casefold() or BLANK) not in spellings:
            there = listed([*spellings.values()])
            raise Refusal(f"No row has {column} = {value or BLANK}. The values there are: {there}.")
    return tuple(dict.fromkeys(spellings[value.casefold() or BLANK] for value in values))


def _limit(column: str, text: str, *, lower: bool) -> Filter:
    if DAY.fullmatch(text):
        return DateFilter(column, first=_day(text)) if lower else DateFilter(column, last=_day(text))
    try:
        limit = formats.parse_scaled(text)
    except ValueError:
        raise Refusal(f"“{text}” is neither a number nor a date such as 2026-03-31.") from None
    return RangeFilter(column, low=limit) if lower else RangeFilter(column, high=limit)


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise Refusal(f"“{text}” is not a day of the calendar.") from None
