"""The samples, and how each is best first seen."""

from dataclasses import dataclass, field
from pathlib import Path

from cutline.analysis.columns import Grouping
from cutline.analysis.snapshot import Snapshot
from cutline.data import Dataset, Roles
from cutline.metrics import Top
from cutline_resources import EIGHT_ROW_SAMPLE, FRAUD_SAMPLE, HIRING_SAMPLE, LOANS_SAMPLE, TICKETS_SAMPLE


@dataclass(frozen=True)
class Sample:
    title: str
    summary: str
    page: str = "overview"
    roles: Roles = field(default_factory=Roles)
    top: int | None = None
    per: Grouping | None = None

    def first_snapshot(self, dataset: Dataset) -> Snapshot:
        snapshot = Snapshot.first(dataset, per=self.per)
        return snapshot.but(cut=Top(self.top)) if self.top else snapshot


SAMPLES: dict[Path, Sample] = {
    HIRING_SAMPLE: Sample("Hiring (simulated)", "Start here. A fine grade (AUC 0.96), but a poor top 50."),
    EIGHT_ROW_SAMPLE: Sample("Eight rows", "Small enough to check every number by hand."),
    FRAUD_SAMPLE: Sample(
        "Fraud alerts (simulated)",
        "Ten reviews a day, and three things that changed.",
        "over_time",
        top=10,
        per=Grouping("date", "day"),
    ),
    LOANS_SAMPLE: Sample("Loans (simulated)", "Only the granted loans have an outcome.", "outcomes", top=1000),
    TICKETS_SAMPLE: Sample(
        "Support tickets (simulated)",
        "Five classes, with a score for each.",
        "classes",
        Roles(positive="billing", one_vs_rest=True),
    ),
}
