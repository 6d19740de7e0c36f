"""What the user has chosen on the Over time page."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.columns import Grouping, Period, days_of
from cutline.analysis.grouping.choices import date_columns, span_of
from cutline.analysis.slow import slow
from cutline.analysis.study import Study
from cutline.data.refusal import Refusal

DAYS_IN: dict[Period, float] = {"day": 1, "week": 7, "month": 30.4, "quarter": 91.3}
FEWEST_PERIODS, MOST_PERIODS = 3, 60
ENOUGH_POSITIVES = 15  # in an average period


@dataclass(frozen=True)
class TimeOptions:
    column: str | None = None
    period: Period | None = None

    @property
    def is_chosen(self) -> bool:
        return bool(self.column or self.period)


def column_of(study: Study, options: TimeOptions) -> str | None:
    """The user's choice, else the dates that the lists come from, else the first dates."""
    per = study.scope.per
    return options.column or (per.column if per and per.period else next(iter(date_columns(study.dataset)), None))


def periods_of(study: Study, options: TimeOptions) -> Grouping:
    """Slow."""
    if not (column := column_of(study, options)):
        raise Refusal(
            "This needs a column of dates, such as the day on which each case came in.",
            option_hint="Name it with --over-time COL.",
        )
    usual = _usual_period(study, column)
    return Grouping(column, options.period or usual)


@slow("Reading the dates")
def _usual_period(study: Study, column: str) -> Period:
    """The shortest that is neither crowded nor too thin, as long as it leaves a few periods."""
    first, last = span_of(study.in_scope(days_of(study.dataset, column)), column)
    span = int((last - first).astype(np.int64)) + 1
    ladders = [scored.ranking.positives for scored in study.scored.values()]
    positives = max(ladder.total if study.counted else ladder.rows for ladder in ladders)
    possible = [period for period, length in DAYS_IN.items() if period == "day" or span / length >= FEWEST_PERIODS]
    most = min(MOST_PERIODS, positives / ENOUGH_POSITIVES)
    return next((period for period in possible if span / DAYS_IN[period] <= most), possible[-1])
