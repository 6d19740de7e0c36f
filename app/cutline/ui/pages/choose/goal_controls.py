"""What the cut should be best for."""

from dataclasses import replace
from functools import partial

from cutline.analysis import formats
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose import record
from cutline.analysis.topics.choose.goals import GOALS, LARGEST_AMOUNT, NAMES, NEEDS, Aim
from cutline.analysis.topics.choose.options import Choosing, Goal
from cutline.data.refusal import Refusal
from cutline.ui.pages.choose.controls import StepControls, captioned
from cutline.ui.store import Store
from cutline.ui.widgets.inputs import Choice, NumberBox
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import tip

AMOUNTS = {
    "hit": ("A hit is worth", "What you gain from each case above the cut that is one you are looking for."),
    "false_alarm": ("A false alarm costs", "What you lose, beyond the review, by each case picked by mistake."),
    "miss": ("A miss costs", "What you lose by each case you are looking for that falls below the cut."),
    "review": ("A review costs", "What it costs to look at each case above the cut."),
}


class GoalControls(StepControls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.choice, self.limit = Choice("Goal", self._choose), NumberBox("Limit", store, self._enter_limit)
        self.amounts, self._amount_fields = {}, []
        for name, (caption, meaning) in AMOUNTS.items():
            self.amounts[name] = box = NumberBox(caption, store, partial(self._enter_amount, name), digits=7)
            box.setToolTip(tip(f"{meaning} Use the same unit, such as money or hours, for all four."))
            self._amount_fields.append(captioned(caption, box))
        row(captioned("Goal", self.choice), self.limit, *self._amount_fields, self.button, None, parent=self, gap=10)

    def draw(self, snapshot: Snapshot) -> None:
        options = snapshot.settings.of(Choosing)
        self.choice.show_choices([(NAMES[goal], goal) for goal in GOALS], options.goal)
        self.limit.setVisible(options.goal in NEEDS)
        self.limit.show_value(Aim.of(options).written_limit)
        for field, (name, box) in zip(self._amount_fields, self.amounts.items(), strict=True):
            field.setVisible(options.goal == "value")
            box.show_value(formats.score(getattr(options.amounts, name), 12))
        self.button.setText("Go to the best cut")
        settings = record.at_best_cut(snapshot)
        go = partial(self.apply, "going to the best cut", settings) if settings else None
        self.offer(self.button.text(), go, "Move the cut there, on every page." if go else "No cut meets this need.")

    def choose_row(self, row: int) -> None:
        """Take the goal of a row of the candidates' table."""
        if row < len(GOALS):
            self._choose(GOALS[row])

    def _choose(self, goal: Goal) -> None:
        self.set_options("changing the goal", goal=goal)

    def _enter_limit(self, text: str) -> None:
        goal = self.options.goal
        limit = _amount(text) if goal == "reviews" else formats.parse_percent(text)
        if goal != "reviews" and not 0 <= limit <= 1:
            raise Refusal("Type a percentage from 0 to 100.")
        self.set_options("changing the need", needs=replace(self.options.needs, **{goal: limit}))

    def _enter_amount(self, name: str, text: str) -> None:
        self.set_options("changing an amount", costs=replace(self.options.amounts, **{name: _amount(text)}))


def _amount(text: str) -> float:
    if not 0 <= (amount := formats.parse_scaled(text)) <= LARGEST_AMOUNT:
        raise Refusal("Type 0 or more, with no minus sign." if amount < 0 else "That number is too large.")
    return amount
