"""The choice of outcome, scores, id and weight."""

from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QMenu

from cutline.data import Preview, Roles
from cutline.data.roles import MOST_SCORES
from cutline.data.values.outcomes import value_key
from cutline.data.wording import listed, shortened
from cutline.ui.importing.controls import Choice, Form, as_options, button
from cutline.ui.widgets.text import literal

DIRECTIONS = [("Higher scores", False), ("Lower scores", True)]
SCALES = [("Just a ranking", 1.0), ("Percentages, 0 to 100", 100.0), ("Chances per thousand", 1000.0)]
WEIGHTINGS = [
    ("How often the row occurred (a count)", "count"),
    ("How many it stands for (a sampling weight)", "weight"),
]


class RolesForm(Form):
    changed = Signal(object)
    """The `Roles` that the user has chosen. What they have not touched is left to be guessed."""

    def __init__(self) -> None:
        super().__init__()
        self._given = self._shown = Roles()
        self._outcome = Choice("What really happened", self._choose_outcome)
        self._positive = Choice("The score should find", lambda value: self._change(positive=value))
        self._set_aside = button("Not known yet")
        self._set_aside_menu = QMenu(self._set_aside)
        self._set_aside.setMenu(self._set_aside_menu)
        self._one_vs_rest = QCheckBox("Every other value counts as a “no”")
        self._one_vs_rest.setAccessibleName(self._one_vs_rest.text())
        self._one_vs_rest.clicked.connect(lambda checked: self._change(one_vs_rest=checked))
        self.place(self._outcome, 0, 0)
        self.place(self._positive, 0, 1)
        self.place(self._set_aside, 1, 0)
        self.grid.addWidget(self._one_vs_rest, 1, 3)

        self._scores: list[tuple[Choice, Choice]] = []
        for at in range(MOST_SCORES):
            score = Choice(f"Score {at + 1}", partial(self._choose_score, at))
            direction = Choice(f"First in the list by score {at + 1}", partial(self._choose_direction, at))
            self.place(score, 2 + at, 0, "Compare with" if at else "The model’s score")
            self.place(direction, 2 + at, 1, "First in the list")
            self._scores.append((score, direction))

        row = 2 + MOST_SCORES
        self._scale = Choice("The scores are", lambda value: self._change(score_maximum=value))
        self._id = Choice("Each row is named by", self._choose_id)
        self._weight = Choice("Count or weight", lambda name: self._choose_weight(name, self._weight_role))
        self._weighting = Choice("Which says", lambda role: self._choose_weight(self._weight_name, role))
        self.place(self._id, row, 0)
        self.place(self._scale, row, 1)
        self.place(self._weight, row + 1, 0)
        self.place(self._weighting, row + 1, 1)

    def display(self, preview: Preview, given: Roles) -> None:
        self._given, self._shown = given, preview.roles
        roles, columns = preview.roles, as_options(preview.names)
        self._outcome.show_choices(columns, roles.outcome)
        values = dict.fromkeys([*preview.outcome_values, *filter(None, [roles.positive])])
        self._positive.show_choices(as_options(values), roles.positive)
        self._display_other_values([value for value in values if value != roles.positive])

        for at, (score, direction) in enumerate(self._scores):
            name = roles.scores[at] if at < len(roles.scores) else None
            score.show_choices([("Nothing", None), *columns] if at else columns, name)
            direction.show_choices(DIRECTIONS, name in roles.lower_is_better)
            self.reveal(score, at <= len(roles.scores))
            self.reveal(direction, name is not None)
        self._scale.show_choices(SCALES, roles.score_maximum)
        self.reveal(self._scale, preview.scores_exceed_one or roles.score_maximum != 1)
        self._id.show_choices([("Nothing", None), *columns], roles.id)
        self._weight.show_choices([("None: each row is one case", None), *columns], self._weight_name)
        self._weighting.show_choices(WEIGHTINGS, self._weight_role)
        self.reveal(self._weighting, self._weight_name is not None)

    def _display_other_values(self, others: list[str]) -> None:
        roles = self._shown
        ignored = {value_key(value): value for value in roles.ignore_outcomes}
        self._set_aside_menu.clear()
        for key, value in (ignored | {value_key(value): value for value in others}).items():
            action = self._set_aside_menu.addAction(literal(shortened(value)))
            action.setCheckable(True)
            action.setChecked(key in ignored)
            toggled = (
                (*ignored.values(), value) if key not in ignored else tuple(ignored[k] for k in ignored if k != key)
            )
            action.triggered.connect(partial(self._choose_ignored, toggled))
        self._set_aside.setText(literal(shortened(listed(roles.ignore_outcomes, most=2))) or "Only blanks")
        self._one_vs_rest.setChecked(roles.one_vs_rest)
        needed = bool((roles.positive and len(others) > 1) or ignored or roles.one_vs_rest)
        self.reveal(self._set_aside, needed)
        self._one_vs_rest.setVisible(needed)

    @property
    def _weight_name(self) -> str | None:
        return self._shown.weight or self._shown.count

    @property
    def _weight_role(self) -> str:
        return "count" if self._shown.count else "weight"

    def _change(self, **changes: Any) -> None:
        self._given = replace(self._given, **changes)
        self.changed.emit(self._given)

    def _choose_outcome(self, name: str) -> None:
        if name != self._shown.outcome:
            self._given = self._given.with_outcome(name)
            self._change()

    def _choose_ignored(self, values: tuple[str, ...], _checked: bool = False) -> None:
        self._change(ignore_outcomes=values)

    def _choose_score(self, at: int, name: str | None) -> None:
        names = self._shown.scores
        scores = tuple(dict.fromkeys(filter(None, [*names[:at], name, *names[at + 1 :]])))
        self._change(
            scores=scores, lower_is_better=tuple(each for each in self._shown.lower_is_better if each in scores)
        )

    def _choose_direction(self, at: int, lower_is_better: bool) -> None:
        roles = self._shown
        lower = [
            lower_is_better if name == roles.scores[at] else name in roles.lower_is_better for name in roles.scores
        ]
        self._change(scores=roles.scores, lower_is_better=tuple(compress(roles.scores, lower)))

    def _choose_id(self, name: str | None) -> None:
        self._change(id=name, declined=self._declining("id", name is None))

    def _choose_weight(self, name: str | None, role: str) -> None:
        self._change(**{"weight": None, "count": None, role: name}, declined=self._declining("weight", name is None))

    def _declining(self, role: str, declined: bool) -> tuple[str, ...]:
        return tuple(each for each in self._given.declined if each != role) + (role,) * declined
