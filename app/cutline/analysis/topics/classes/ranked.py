"""Each class or label ranked against the rest."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.analysis.columns import Grouping, groups_of
from cutline.analysis.slow import if_ready, report_progress, slow
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.study import Study
from cutline.analysis.topics.classes.targets import Targets, label_roles
from cutline.data import Dataset, Refusal
from cutline.data.limits import check_memory
from cutline.data.values.outcomes import classify, value_key
from cutline.metrics import NEGATIVE, NO_OUTCOME, POSITIVE, Areas, Confusion, Cut, Lists, Ranking, confusion, outline
from cutline.metrics.arrays import Floats, Ints
from cutline.metrics.averages import pooled_ranking

MOST_CLASSES = 200
CUTS_IN_A_FRAME = 12
BYTES_PER_CELL = 36  # the column, its ranking, and both again while the micro average is worked out
CURVE_DETAIL = 24


class OneVersusRest:
    def __init__(self, name: str, score: str, labels: Ints, scores: Floats, ranking: Ranking) -> None:
        self.name, self.score, self.labels, self.scores, self.ranking = name, score, labels, scores, ranking
        self.areas, self.outline = Areas(ranking), outline(ranking, detail=CURVE_DETAIL)


@dataclass(frozen=True, eq=False)
class Ranked:
    each: tuple[OneVersusRest, ...]
    weights: Floats | None
    lists: Ints | None


def ranked_of(snapshot: Snapshot, targets: Targets) -> Ranked:
    """Slow. Every score column ranks in the direction of the one in view."""
    if len(targets.scores) > MOST_CLASSES:
        raise Refusal(f"Cutline compares up to {MOST_CLASSES} {targets.plural}; this file has {len(targets.scores)}.")
    return _ranked(snapshot.study, targets, snapshot.scored.ranking.sign > 0)


def matrices_of(ranked: Ranked, cut: Cut, negative_weight: float) -> list[Confusion] | None:
    """With the cut taken in each class's own ranking. None in the window while that is being worked out."""
    if ranked.lists is None and len(ranked.each) <= CUTS_IN_A_FRAME:
        return [confusion(one.ranking, cut, negative_weight) for one in ranked.each]
    return if_ready(lambda: _matrices(ranked, cut, negative_weight))


@slow("Pooling the classes")
def pooled_areas(ranked: Ranked) -> Areas:
    return Areas(pooled_ranking([one.ranking for one in ranked.each]))


@slow("Taking the cut in each class")
def _matrices(ranked: Ranked, cut: Cut, negative_weight: float) -> list[Confusion]:
    matrices = []
    for at, one in enumerate(ranked.each):
        report_progress("Taking the cut in each class", at / len(ranked.each))
        lists = _lists(one, ranked) if ranked.lists is not None and one.ranking.rows else None
        spot = lists.place(cut, negative_weight) if lists else None
        matrices.append(spot.confusion(negative_weight) if spot else confusion(one.ranking, cut, negative_weight))
    return matrices


@slow("Ranking each list")
def _lists(one: OneVersusRest, ranked: Ranked) -> Lists | None:
    if ranked.lists is None:
        return None
    return Lists(one.labels, one.scores, ranked.lists, ranked.weights, lower_is_better=one.ranking.sign > 0)


@slow("Ranking each class", keep=1)
def _ranked(study: Study, targets: Targets, lower_is_better: bool) -> Ranked:
    dataset = study.dataset
    check_memory(dataset.source.name, dataset.rows * len(targets.scores) * BYTES_PER_CELL)
    columns = _columns(dataset, tuple(dict.fromkeys(score for _, score in targets.scores if score not in study.scores)))

    def rows_of(column: np.ndarray, edited: np.ndarray | None = None) -> np.ndarray:
        """A row that is left out for having no outcome may have one under another label."""
        inside = study.in_scope(column) if edited is None else edited
        return np.append(inside, column[study.left_out]) if len(study.left_out) else inside

    weights, each = None if dataset.weights is None else rows_of(dataset.weights), list[OneVersusRest]()
    for (name, score), labels in zip(targets.scores, _labels(dataset, targets), strict=True):
        report_progress("Ranking each class", len(each) / len(targets.scores))
        labels = rows_of(labels, study.labels if name == targets.open else None)
        scores = (
            rows_of(dataset.scores[score], study.scores[score]) if score in study.scores else rows_of(columns[score])
        )
        if study.leaves_out_unknown:
            scores = np.where(labels == NO_OUTCOME, np.nan, scores)
        ranking = Ranking(labels, scores, weights, lower_is_better=lower_is_better, counted=study.counted)
        each.append(OneVersusRest(name, score, labels, scores, ranking))
    return Ranked(tuple(each), weights, rows_of(groups_of(dataset, study.scope.per).codes) if study.scope.per else None)


@slow("Reading the scores", keep=1)
def _columns(dataset: Dataset, names: tuple[str, ...]) -> dict[str, Floats]:
    return dict(zip(names, dataset.number_columns(names, report_progress), strict=True)) if names else {}


def _labels(dataset: Dataset, targets: Targets) -> Iterator[Ints]:
    for name, _ in targets.scores:
        if name == targets.open:
            yield dataset.labels
        elif targets.kind == "label":
            yield _label(dataset, name)
        else:
            groups, known = (
                groups_of(dataset, Grouping(dataset.roles.outcome or "")),
                set(map(value_key, targets.names)),
            )
            meaning = dict.fromkeys(known, NEGATIVE) | {value_key(name): POSITIVE}
            labels = [meaning.get(value_key(text), NO_OUTCOME) for text in groups.names]
            yield np.array(labels, dtype=np.int8).take(groups.codes)


@slow("Reading the labels", keep=MOST_CLASSES)
def _label(dataset: Dataset, column: str) -> Ints:
    codes, texts = dataset.categories(column, report_progress)
    try:
        classes = classify(column, texts, label_roles(dataset, column))
    except Refusal as doubt:  # its answers would change how the open label is read
        raise Refusal(f"The column “{column}” is not a label: it needs two outcomes, such as yes and no.") from doubt
    return np.array([*classes.labels(texts), NO_OUTCOME], dtype=np.int8)[codes]
