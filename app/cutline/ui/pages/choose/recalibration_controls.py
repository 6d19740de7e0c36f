"""How to recalibrate."""

from collections.abc import Callable

from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.choose import record
from cutline.analysis.topics.choose.options import Choosing
from cutline.analysis.topics.choose.recalibration import METHOD_NAMES
from cutline.analysis.topics.choose.splits import parts
from cutline.ui.pages.choose.controls import StepControls, captioned
from cutline.ui.store import Store
from cutline.ui.widgets.inputs import Choice
from cutline.ui.widgets.layout import row
from cutline.ui.widgets.text import tip


class RecalibrationControls(StepControls):
    def __init__(self, store: Store, show_test_step: Callable[[], object]) -> None:
        super().__init__(store)
        self._show_test_step = show_test_step
        self.choice = Choice("Recalibration", lambda method: self.set_options("recalibrating", recalibration=method))
        self.choice.setToolTip(tip("A smooth curve is safer with few cases. Steps can follow any shape, given many."))
        row(captioned("Fit", self.choice), self.button, None, parent=self, gap=10)

    def draw(self, snapshot: Snapshot) -> None:
        methods = [("nothing", None), *((name, method) for method, name in METHOD_NAMES.items())]
        self.choice.show_choices(methods, snapshot.settings.of(Choosing).recalibration)
        self.offer(
            "Go to the test rows", self._show_test_step, "Hold back test rows there, lock a cut and reveal them."
        )
        sides = parts(snapshot)
        self.button.setVisible(not (sides and record.times_tried(sides)[0]))
