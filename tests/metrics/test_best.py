"""Best cuts against a search of every cut, in exact arithmetic."""

from fractions import Fraction
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_scores, rows

from cutline.metrics import Lists, Ranking, Threshold, Top, confusion, goals
from cutline.metrics.benefit import net_benefit
from cutline.metrics.best import Thresholds, TopsPerList, best_cut
from cutline.metrics.splitting import held_out

amounts = st.integers(0, 12)
all_costs = st.builds(goals.Costs, amounts, amounts, amounts, amounts)
shares = st.integers(0, 20).map(lambda twentieths: Fraction(twentieths, 20))
exact_weights = st.sampled_from([1, 2, 7, 1000, 0.5, 0.125])


def merits_and_oracles(costs, share, positives, negatives):
    """Each goal, with what it means for a cut: a number to maximise, or None if the cut will not do."""

    def value(tp, fp, unknown):
        return (
            costs.hit * tp - costs.false_alarm * fp - costs.miss * (positives - tp) - costs.review * (tp + fp + unknown)
        )

    p, n, x = float(positives), float(negatives), float(share)
    return [
        (goals.most_value(costs), value),
        (goals.best_f1(p), lambda tp, fp, _: 2 * tp / (2 * tp + fp + positives - tp) if tp else None),
        (goals.best_youden(p, n), lambda tp, fp, _: tp / positives - fp / negatives if tp else None),
        (goals.precision_at_least(x), lambda tp, fp, _: tp if tp and tp / (tp + fp) >= share else None),
        (goals.recall_at_least(x, p), lambda tp, fp, u: -(tp + fp + u) if tp and tp / positives >= share else None),
        (goals.false_positive_rate_at_most(x, n), lambda tp, fp, _: tp if tp and fp / negatives <= share else None),
    ]


def blocks(labels, scores, weights, negative_weight, lower):
    """The positives, negatives and unknowns of each distinct score, best first."""
    ranked = sorted(zip(scores.tolist(), labels.tolist(), weights.tolist(), strict=True), reverse=not lower)
    for _, tied in groupby(ranked, key=lambda row: row[0]):
        block = dict.fromkeys([1, 0, -1], Fraction(0))
        for _, label, weight in tied:
            block[label] += Fraction(weight) * (Fraction(negative_weight) if label == 0 else 1)
        yield np.array([*block.values()])


def every_threshold(data, negative_weight, lower):
    return np.cumsum([np.array([Fraction(0)] * 3), *blocks(*data, negative_weight, lower)], axis=0).tolist()


def winner(cuts, oracle):
    return max((cut for cut in cuts if oracle(*cut) is not None), key=lambda cut: oracle(*cut), default=None)


def flagged(matrix):
    return [matrix.tp, matrix.fp, matrix.no_outcome]


@given(rows(any_scores, unknown=True), exact_weights, st.booleans(), all_costs, shares, st.sampled_from([2, 3, 16]))
def test_the_best_threshold_is_the_shortest_winner_of_a_full_search(data, weight, lower, costs, share, parts):
    ranking, cuts = Ranking(*data, lower_is_better=lower), every_threshold(data, weight, lower)
    candidates = Thresholds(ranking, weight)
    candidates.parts = parts
    for merit, oracle in merits_and_oracles(costs, share, *cuts[-1][:2]):
        found = best_cut(candidates, merit)
        assert (found and flagged(confusion(ranking, found, weight))) == winner(cuts, oracle)


@given(rows(any_scores, st.floats(0.01, 100), unknown=True), st.floats(1e-9, 1e9), st.booleans(), all_costs, shares)
def test_any_weights_give_the_best_merit_to_rounding(data, weight, lower, costs, share):
    ranking, cuts = Ranking(*data, lower_is_better=lower), every_threshold(data, weight, lower)
    sizes = np.array(cuts, dtype=float)
    for merit, oracle in merits_and_oracles(costs, share, *cuts[-1][:2])[:3]:
        found = flagged(confusion(ranking, best_cut(Thresholds(ranking, weight), merit), weight))
        (at, *_) = np.flatnonzero(np.isclose(sizes, found, rtol=1e-9, atol=0).all(axis=1))
        assert float(oracle(*cuts[at])) == pytest.approx(float(oracle(*winner(cuts, oracle))), rel=1e-9, abs=1e-9)


@given(rows(unknown=True), st.sampled_from([1, 3, 0.5]), st.booleans(), all_costs, shares, st.randoms())
def test_the_best_k_per_list_has_the_merit_of_a_full_search(data, weight, lower, costs, share, random):
    codes = np.array([random.choice([0, 1, 3]) for _ in data.labels])
    each = [[*blocks(*(column[codes == code] for column in data), weight, lower)] for code in (0, 1, 3)]

    def top(k):
        total = np.array([Fraction(0)] * 3)
        for one in each:
            room = k
            for block in one:
                total += block * min(room, block.sum()) / block.sum()
                room -= min(room, block.sum())
        return total.tolist()

    cuts = [top(k) for k in range(int(max(sum(map(sum, one)) for one in each)) + 2)]
    candidates = TopsPerList(Lists(data.labels, data.scores, codes, data.weights, lower_is_better=lower), weight)
    for merit, oracle in merits_and_oracles(costs, share, *cuts[-1][:2]):
        found, expected = best_cut(candidates, merit), winner(cuts, oracle)
        assert (found and oracle(*cuts[found.value])) == (expected and oracle(*expected))


@pytest.mark.parametrize("signal", [0, 2])
def test_a_long_list_is_searched_exactly_by_looking_at_few_cuts(signal):
    random = np.random.default_rng(signal)
    labels = random.choice([1, 0, -1], 400_000, p=[0.45, 0.45, 0.1])
    scores = random.normal(size=len(labels)) + signal * (labels == 1)
    ranking, order = Ranking(labels, scores), np.argsort(-scores)
    tp, fp, unknown = (np.cumsum(labels[order] == label) * 1.0 for label in (1, 0, -1))
    for merit, _ in merits_and_oracles(goals.Costs(hit=2.3), 0.5, tp[-1], fp[-1]):
        looks = []
        assert best_cut(Thresholds(ranking), merit, looks.append) == Threshold(
            scores[order][merit(tp, fp, unknown).argmax()]
        )
        assert looks[-1] < 15_000


def test_a_list_in_which_nothing_can_be_ruled_out_is_searched_whole():
    labels = np.tile([0, 1], 200_000)
    labels[300_000:300_002] = 1, 0
    ranking = Ranking(labels, np.arange(len(labels)), lower_is_better=True)
    assert best_cut(Thresholds(ranking), goals.best_youden(200_000, 200_000)) == Threshold(300_000)


def test_billions_of_equally_good_depths_do_not_stall_the_search():
    lists = Lists(np.array([1, 1, 0, 1, 0]), np.array([9.0, 5, 5, 5, 5]), np.array([0, 0, 0, 1, 1]))
    assert best_cut(TopsPerList(lists, 1e9), goals.best_youden(3, 2e9)) == Top(1)
    tied = Lists(np.array([1, 0]), np.array([5.0, 5]), np.array([0, 0]))
    looks = []
    best_cut(TopsPerList(tied, 1e9), goals.best_youden(1, 1e9), looks.append)
    assert looks[-1] < 200_000


def test_with_no_positives_no_need_is_met_and_the_empty_cut_is_worth_most():
    candidates = Thresholds(Ranking([0, 0], [1, 2]))
    found = [best_cut(candidates, merit) for merit, _ in merits_and_oracles(goals.Costs(), 0.5, 0, 2)]
    assert found == [Top(0), None, None, None, None, None]


def test_value_counts_every_cost():
    assert goals.Costs(hit=100, false_alarm=7, miss=20, review=1).value(3, 2, 4, positives=5) == 300 - 14 - 40 - 9
    with pytest.raises(ValueError, match="not negative"):
        goals.Costs(miss=-1)


def test_net_benefit_weighs_false_alarms_by_the_odds():
    result = net_benefit(30, 20, 200, np.array([0, 0.2, 0.5, 1, -0.1, np.inf]))
    np.testing.assert_allclose(result, [0.15, 0.125, 0.05, np.nan, np.nan, np.nan])


def test_a_random_split_is_fixed_by_its_seed_and_keeps_earlier_rows_in_place():
    split = held_out(1_200_000, 0.3, seed=1)
    assert split.mean() == pytest.approx(0.3, abs=0.002)
    assert (split == (np.random.default_rng(1).random(len(split)) < 0.3)).all()
    assert (held_out(1000, 0.3, seed=1) == split[:1000]).all()
    assert (held_out(1000, 0.3, seed=2) != split[:1000]).any()
