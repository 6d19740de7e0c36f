"""The cut: its form, its value, the lists that it is taken in, and a slider."""

import math
from functools import lru_cache

from cutline.analysis import cutting, formats
from cutline.analysis.columns import Grouping
from cutline.analysis.grouping.choices import groupings
from cutline.analysis.snapshot import Snapshot
from cutline.data import Dataset
from cutline.data.refusal import Refusal
from cutline.metrics import Cut, Threshold, Top, TopShare
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.inputs import Choice, NumberBox, Slider
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import label, tip


class CutControls(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.kind = Choice("Form of the cut", self._hold_as)
        self.box = NumberBox("Cut", store, self._enter, store.step_cut, digits=10)
        self.box.setToolTip(tip("Type a number, or step one case at a time with the up and down keys."))
        self.per = Choice("Lists to cut", lambda per: store.rescope("choosing the lists", per=per))
        self.per.setToolTip(tip("Take the cut once over the whole file, or again in each day, queue or other list."))
        self.per.setMaximumWidth(self.fontMetrics().horizontalAdvance("0" * 20))
        self._lists_of = lru_cache(1)(_lists_of)  # it looks at every column, which is too much for each frame
        self.slider = Slider("Cut slider", store, store.step_cut)
        self.slider.slid.connect(self._slide)
        caption = label("&Review")
        caption.setBuddy(self.box)
        row(caption, self.kind, self.box, self.per, (self.slider, 1), parent=self)

    def draw(self, snapshot: Snapshot) -> None:
        cut = snapshot.settings.cut
        scores = "scores from" if snapshot.scored.ranking.sign < 0 else "scores up to"
        self.kind.show_choices([("the top", Top), ("the top share", TopShare), (scores, Threshold)], type(cut))
        self._show_lists(snapshot)
        if isinstance(cut, Threshold):
            self.box.show_value(formats.exact(cut.value))
        elif isinstance(cut, Top):
            self.box.show_value(formats.score(cut.value, digits=12))
        else:
            self.box.show_value(formats.exact_percent(cut.value, digits=7))
        self.slider.show_share(math.log1p(cutting.depth(snapshot)) / (math.log1p(cutting.extent(snapshot)) or 1))

    def _show_lists(self, snapshot: Snapshot) -> None:
        per = self.store.settings.scope.per
        lists = self._lists_of(snapshot.study.dataset, per)
        self.per.show_choices([("overall", None), *lists], per)
        self.per.view().setMinimumWidth(self.per.sizeHint().width())
        self.per.setVisible(bool(lists))

    def _hold_as(self, kind: type[Cut]) -> None:
        if not isinstance(self.store.settings.cut, kind):
            self.store.move_cut(cutting.held_as(self.store.snapshot, kind))

    def _enter(self, text: str) -> None:
        kind, value = type(self.store.settings.cut), formats.parse_scaled(text)
        if kind is TopShare or (kind is Top and "%" in text):
            kind, value = TopShare, min(formats.parse_percent(text), 1.0)
        if kind is not Threshold and value < 0:
            raise Refusal("The top of a list cannot hold less than nothing. Type 0 or more.")
        self.store.move_cut(kind(value))

    def _slide(self, share: float) -> None:
        """The slider is logarithmic, so that the top 50 of a million is as easy to hit as the top 50 of 200."""
        snapshot = self.store.snapshot
        extent = cutting.extent(snapshot)
        cases = math.expm1(share * math.log1p(extent))
        self.store.move_cut(cutting.at_depth(snapshot, extent if share == 1 else round(cases, 0 if extent >= 5 else 2)))


def _lists_of(dataset: Dataset, per: Grouping | None) -> list[tuple[str, Grouping]]:
    return [(f"per {name}", each) for name, each in groupings(dataset, per)]
