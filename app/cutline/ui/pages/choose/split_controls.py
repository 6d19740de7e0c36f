"""Which rows to hold back, and the lock on them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton

from cutline.analysis import cutting, formats
from cutline.analysis.columns import BLANK, Grouping, groups_of
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose import record
from cutline.analysis.topics.choose.options import Choosing, ColumnSplit, DateSplit, RandomSplit, Split
from cutline.analysis.topics.choose.splits import completed, parts, possible_splits
from cutline.analysis.words import shortened
from cutline.data.refusal import Refusal
from cutline.ui.pages.choose.controls import StepControls, captioned
from cutline.ui.store import Store
from cutline.ui.widgets.inputs import Choice, NumberBox
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import tip

MOST_VALUES = 200


class SplitControls(StepControls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice = Choice("Rows to hold back", self._choose)
        self.share = NumberBox("Share of test rows", store, self._enter_share, digits=6)
        self.seed = NumberBox("Seed", store, self._enter_seed, digits=6)
        self.seed.setToolTip(tip("The same seed always picks the same rows of this file."))
        self.value = Choice("Value that marks the test rows", lambda value: self._amend(value=value))
        self.first_day = NumberBox("First day of the test rows", store, self._enter_day, digits=11)
        self._fields = [
            (RandomSplit, captioned("Share", self.share)),
            (RandomSplit, captioned("Seed", self.seed)),
            (ColumnSplit, captioned("Test rows have", self.value)),
            (DateSplit, captioned("From", self.first_day)),
        ]
        self.reveal_button = QPushButton("Reveal the test rows", autoDefault=True)
        self.reveal_button.setToolTip(tip("Show how the locked cut does. This counts as a try, and cannot be undone."))
        self.reveal_button.clicked.connect(self._reveal)
        fields = [field for _, field in self._fields]
        for field in fields:
            field.hide()
        row(captioned("Hold back", self.choice), *fields, self.button, self.reveal_button, None, parent=self, gap=10)

    def draw(self, snapshot: Snapshot) -> None:
        dataset, split = snapshot.study.dataset, snapshot.settings.of(Choosing).split
        possible = possible_splits(dataset)
        choices = {_name(way): way for way in (None, *possible)} | {_name(split): split}
        self.choice.show_choices([*choices.items()], split)
        for kind, field in self._fields:
            field.setVisible(isinstance(split, kind))
        self.reveal_button.setVisible(split is not None)
        if split is None:
            meaning = "They are set aside on this page until you reveal them."
            self.offer(f"Hold back {_name(possible[0])}", partial(self._choose, possible[0]), meaning)
            return
        if isinstance(split, ColumnSplit):
            names = [name for name in groups_of(dataset, Grouping(split.column)).names[:MOST_VALUES] if name != BLANK]
            self.value.show_choices([(name, name) for name in names], split.value)
        match completed(snapshot.study, split):
            case RandomSplit(share, seed):
                self.share.show_value(formats.exact_percent(share))
                self.seed.show_value(str(seed))
            case ColumnSplit(_, value):
                self.value.show_choices([(name or "", name) for name in dict.fromkeys([*names, value])], value)
            case DateSplit(_, first):
                self.first_day.show_value(first or "")
        self._offer_next(snapshot)

    def _offer_next(self, snapshot: Snapshot) -> None:
        sides = parts(snapshot)
        assert sides
        trial = record.next_trial(sides)
        name, is_locked = cutting.name(snapshot.but(cut=trial.rule.cut)), record.locked(sides) == trial
        if is_locked:
            self.offer(
                f"Cut is locked: {name}", None, "To try another cut, move the cut and lock it. Every try is counted."
            )
        else:
            lock = partial(self.apply, "locking the cut", record.locking(snapshot))
            self.offer(f"Lock the cut: {name}", lock, "Fix this cut as the one to be tested.")
        self.reveal_button.setEnabled(is_locked and not record.revealed(sides))

    def withdraw_offer(self) -> None:
        super().withdraw_offer()
        self.reveal_button.setEnabled(False)

    def _reveal(self) -> None:
        self.apply("revealing the test rows", record.revealing(self.store.settings))

    def _choose(self, split: Split | None) -> None:
        self.apply("changing the test rows", record.holding_back(self.store.snapshot, split))

    def _amend(self, **changes: Any) -> None:
        if split := self.options.split:
            try:
                amended = replace(split, **changes)
            except ValueError as error:
                raise Refusal(f"That will not do: {error}.") from None
            self._choose(amended)

    def _enter_share(self, text: str) -> None:
        self._amend(share=formats.parse_percent(text))

    def _enter_seed(self, text: str) -> None:
        if not text.strip().isdecimal():
            raise Refusal("A seed is a whole number, 0 or more.")
        self._amend(seed=int(text))

    def _enter_day(self, text: str) -> None:
        self._amend(first=text.strip())


def _name(split: Split | None) -> str:
    match split:
        case RandomSplit():
            return "rows at random"
        case ColumnSplit(column):
            return f"rows by {shortened(column)}"
        case DateSplit(column):
            return f"the latest by {shortened(column)}"
    return "no rows"
