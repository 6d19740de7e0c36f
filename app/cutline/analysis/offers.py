"""Other ways to read the score. They are offered, and never applied unasked."""

from dataclasses import replace
from typing import NamedTuple

from cutline.analysis.formats import count, measure
from cutline.analysis.scales import fits
from cutline.analysis.settings import Scope
from cutline.analysis.snapshot import Snapshot


class Offer(NamedTuple):
    text: str
    reason: str
    scope: Scope


def flipped(snapshot: Snapshot) -> Scope:
    """The scope in which the present score ranks the other way."""
    scope = snapshot.study.scope
    return replace(scope, lower_is_better=tuple(sorted(set(scope.lower_is_better) ^ {snapshot.settings.score})))


def offer(snapshot: Snapshot) -> Offer | None:
    scored, scope = snapshot.scored, snapshot.study.scope
    auc, higher_is_better = scored.areas.roc_auc, scored.ranking.sign < 0
    if auc is not None and auc < 0.5:
        reason = f"This order is worse than guessing. The other way round, ROC AUC would be {measure(1 - auc)}."
        return Offer(f"Put {'low' if higher_is_better else 'high'} scores first", reason, flipped(snapshot))
    low, high = scored.reliability.span
    if higher_is_better and low >= 0 and not scored.reliability.are_probabilities:
        for maximum in 100.0, 1000.0:
            if fits(high, maximum) and maximum != scored.reliability.certain:
                reason = f"If a score of {count(maximum)} means certain, Cutline can check the scores as probabilities."
                text = "Read as percentages" if maximum == 100 else "Read as chances in 1,000"
                return Offer(text, reason, scope.with_maximum(scored.name, maximum))
    return None
