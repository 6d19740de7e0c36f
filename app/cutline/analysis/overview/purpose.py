"""How the score is used, and the figure that fits that use."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cutline.analysis import cutting, uncertainty
from cutline.analysis.formats import count, measure, percent, plural
from cutline.analysis.overview.headline import headline
from cutline.analysis.settings import Lasting
from cutline.analysis.slow import if_ready
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.compare.duel import Duel
from cutline.analysis.topics.compare.options import rival_of
from cutline.analysis.topics.compare.verdict import verdict
from cutline.data.refusal import Refusal

Use = Literal["list", "threshold", "probability", "choice"]

QUESTION = "How do you use the score?"
USES: dict[Use, str] = {
    "list": "To pick a fixed number",
    "threshold": "To flag all past a threshold",
    "probability": "As a probability",
    "choice": "To choose between models",
}


@dataclass(frozen=True)
class Purpose(Lasting):
    use: Use | None = None
    """None until the user has said. The Overview then leads as for a list."""


class Lead(NamedTuple):
    sentence: str
    blind_spot: str
    """What its figure cannot tell, or why the figure that fits cannot be given."""


def lead(snapshot: Snapshot) -> Lead:
    match snapshot.settings.of(Purpose).use:
        case "threshold":
            return _for_threshold(snapshot)
        case "probability":
            return _for_probability(snapshot)
        case "choice":
            return _for_choice(snapshot)
    return _for_list(snapshot)


def _for_list(snapshot: Snapshot, instead: str = "") -> Lead:
    blind_spot = (
        f"For a list, this share (precision) is what counts. It ignores the {count(snapshot.matrix.fn)} below the "
        f"cut that {snapshot.words.did(snapshot.matrix.fn)}."
    )
    sentence = headline(snapshot, snapshot.precision_interval)
    return Lead(sentence, instead or (blind_spot if snapshot.matrix.fn and snapshot.matrix.size else ""))


def _for_threshold(snapshot: Snapshot) -> Lead:
    matrix = snapshot.matrix
    if matrix.recall is None:
        return _for_list(snapshot)
    return Lead(
        f"Your cut ({cutting.name(snapshot)}) finds {count(matrix.tp)} of the {count(matrix.tp + matrix.fn)} that "
        f"{snapshot.words.did(matrix.tp + matrix.fn)} ({percent(matrix.recall)}, "
        f"{uncertainty.likely(snapshot.recall_interval)}), with {plural(matrix.fp, 'false alarm')}.",
        "For a threshold, the share found (recall) is what counts. It is blind to the workload: flagging everything "
        "finds 100%.",
    )


def _for_probability(snapshot: Snapshot) -> Lead:
    reliability, rate = snapshot.scored.reliability, snapshot.base_rate
    brier = reliability.brier(snapshot.weight)
    if brier is None or rate is None:
        return _for_list(snapshot, "These scores cannot be read as probabilities, so the result of the list leads.")
    everything = reliability.equal_width(1, snapshot.weight)
    promised, happened = float(np.sum(everything.mean_score * everything.cases)), float(everything.positives.sum())
    return Lead(
        f"The scores promise {count(promised / reliability.certain)}, and {count(happened)} "
        f"{snapshot.words.did(happened)}. Brier score {measure(brier)} (lower is better); the base rate alone gets "
        f"{measure(rate * (1 - rate))}.",
        "For probabilities, the Brier score is what counts. It averages over all cases, so it is nearly blind to the "
        "top of the list.",
    )


def _for_choice(snapshot: Snapshot) -> Lead:
    if len(snapshot.study.scores) == 1:
        return _for_list(snapshot, "To choose between models, add a second score on the Compare page.")
    try:
        duel = if_ready(lambda: Duel.against(snapshot, rival_of(snapshot)))
    except Refusal as refusal:
        return _for_list(snapshot, str(refusal))
    return Lead(
        verdict(duel) if duel else "Comparing the scores…",
        "To choose, compare at the length of list that you use. This is blind to other lengths: see the Compare page.",
    )
