"""The what-if on the negatives: a multiplier, a slider and the base rate."""

import math

from PySide6.QtWidgets import QPushButton

from cutline.analysis import formats
from cutline.analysis.settings import WEIGHT_LIMITS
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.what_if import weight_for_base_rate
from cutline.analysis.words import shortened
from cutline.data.refusal import Refusal
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.inputs import NumberBox, Slider, next_stop
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import label, literal, tip

LEAST, MOST = -3, 4  # the slider's powers of ten
SIZES = 1, 1.5, 2, 3, 5, 7
STICKY = 0.06  # powers of ten within which the slider settles on ×1


class WeightControls(View):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.multiplier = NumberBox("Multiplier on negatives", store, self._enter_multiplier, self._step, digits=8)
        self.slider = Slider("What-if slider", store, self._step)
        self.slider.slid.connect(self._slide)
        self.base_rate = NumberBox(
            "Base rate", store, self._enter_base_rate, lambda steps: self._step(-steps), digits=7
        )
        self.reset = QPushButton("Reset")
        self.reset.setToolTip(tip("Back to the file as it is."))
        self.reset.clicked.connect(store.end_what_if)
        self._caption, rate_caption = label(), label("&base rate")
        self._caption.setBuddy(self.multiplier)
        rate_caption.setBuddy(self.base_rate)
        row(
            self._caption,
            self.multiplier,
            label("as common"),
            (self.slider, 1),
            rate_caption,
            self.base_rate,
            self.reset,
            parent=self,
        )

    def draw(self, snapshot: Snapshot) -> None:
        words = snapshot.words
        self._caption.setText(f"&What if “{literal(shortened(words.negative, 26))}” were")
        self.setToolTip(
            tip(
                f"Pretend that the {words.negatives} (the negatives) are more or less common than in this file: ×10 "
                f"counts each of them ten times, which makes the others about ten times rarer. "
                f"Or type the share of {words.positives} that you expect in real use."
            )
        )
        self.multiplier.show_value(formats.times(snapshot.weight))
        self.base_rate.show_value(formats.percent(snapshot.base_rate))
        self.slider.show_share((math.log10(snapshot.weight) - LEAST) / (MOST - LEAST))
        self.reset.setEnabled(snapshot.without_what_if is not None)

    def _enter_multiplier(self, text: str) -> None:
        weight = formats.parse_scaled(text)
        if not WEIGHT_LIMITS[0] <= weight <= WEIGHT_LIMITS[1]:
            raise Refusal("Type a multiplier above 0 and up to a billion, such as 10 or 0.5.")
        self.store.reweight(weight)

    def _enter_base_rate(self, text: str) -> None:
        self.store.reweight(weight_for_base_rate(self.store.snapshot, formats.parse_percent(text)))

    def _slide(self, share: float) -> None:
        power = LEAST + share * (MOST - LEAST)
        self.store.reweight(1.0 if abs(power) < STICKY else float(f"{10**power:.2g}"))

    def _step(self, steps: int) -> None:
        self.store.reweight(next_stop(self.store.settings.negative_weight, steps, SIZES, LEAST, MOST))
