"""The --where option."""

import re
from datetime import date

from cutline.analysis import formats
from cutline.analysis.columns import (
    BLANK,
    DateFilter,
    Filter,
    Grouping,
    RangeFilter,
    ValueFilter,
    column_named,
    groups_of,
)
from cutline.analysis.words import listed
from cutline.data import Dataset
from cutline.data.refusal import Refusal


def filters_from(conditions: list[str], dataset: Dataset) -> tuple[Filter, ...]:
    """Values given for one column are alternatives; everything else must hold together."""
    values: dict[str, list[str]] = {}
    ranges: list[Filter] = []
    for condition in conditions:
        if not (parts := re.fullmatch(r"(.+?)([<>]?=)(.*)", condition, re.DOTALL)):
            raise Refusal(f"“{condition}” is not a condition.", option_hint="Write COL=VALUE, COL>=X or COL<=X.")
        column, relation, value = column_named(dataset, parts[1]), parts[2], parts[3].strip()
        if relation == "=":
            values.setdefault(column, []).append(_value_in(dataset, column, value))
        else:
            ranges.append(_limit(column, value, lower=relation == ">="))
    return *(ValueFilter(column, tuple(wanted)) for column, wanted in values.items()), *ranges


def _value_in(dataset: Dataset, column: str, value: str) -> str:
    names = groups_of(dataset, Grouping(column)).names
    for name in names:
        if name.casefold() == (value.casefold() or BLANK):
            return name
    raise Refusal(f"No row has {column} = {value}. The values there are: {listed(names)}.")


def _limit(column: str, text: str, *, lower: bool) -> Filter:
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            day = date.fromisoformat(text).isoformat()
            return DateFilter(column, first=day) if lower else DateFilter(column, last=day)
        limit = formats.parse_scaled(text)
    except ValueError:
        raise Refusal(f"“{text}” is neither a number nor a date such as 2026-03-31.") from None
    return RangeFilter(column, low=limit) if lower else RangeFilter(column, high=limit)
