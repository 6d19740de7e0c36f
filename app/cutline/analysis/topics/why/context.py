"""What every view of the page shares."""

from cutline.analysis import cutting
from cutline.analysis.content import Figure
from cutline.analysis.overview import figures
from cutline.analysis.overview.matrix import rates
from cutline.analysis.snapshot import Snapshot
from cutline.metrics import Threshold


def picked(snapshot: Snapshot) -> str:
    """The cases above the cut, as a singular noun: your top 50."""
    name = cutting.name(snapshot)
    return f"your cut ({name})" if isinstance(snapshot.settings.cut, Threshold) else f"your {name}"


def auc_in_context(snapshot: Snapshot) -> tuple[Figure, ...]:
    """ROC AUC, with the two figures that it never appears without."""
    return figures.roc_auc(snapshot), rates(snapshot)[0], figures.base_rate(snapshot)
