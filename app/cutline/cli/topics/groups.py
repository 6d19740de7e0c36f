"""--by"""

from argparse import ArgumentParser, Namespace
from typing import get_args

from cutline.analysis.columns import Grouping, Period
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.groups.options import GroupOptions
from cutline.data.refusal import Refusal


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("groups")
    group.add_argument("--by", metavar="COL", help="give the figures for each value of COL, under the one cut")
    group.add_argument("--by-period", choices=get_args(Period), help="read --by as dates, with a group per period")


def apply(options: Namespace, snapshot: Snapshot) -> Snapshot:
    if options.by is None:
        if options.by_period:
            raise Refusal("--by-period needs a column of dates.", option_hint="Name it with --by COL.")
        return snapshot
    by = Grouping(snapshot.study.dataset.column_named(options.by), options.by_period)
    return snapshot.but(options=snapshot.settings.having(GroupOptions(by)).options)
