"""A pair of options such as --by and --by-period."""

from argparse import Namespace
from dataclasses import replace

from cutline.analysis.columns import Grouping
from cutline.data import Dataset, Refusal


def grouping_from(options: Namespace, name: str, dataset: Dataset, saved: Grouping | None) -> Grouping | None:
    """A period by itself applies to the `saved` column."""
    column, period = getattr(options, name), getattr(options, f"{name}_period")
    if column is not None:
        return Grouping(dataset.column_named(column), period)
    if period and not saved:
        raise Refusal(f"--{name}-period needs a column of dates.", option_hint=f"Name it with --{name} COL.")
    return saved and replace(saved, period=period or saved.period)
