"""What a duel comes to, in sentences and figures."""

from cutline.analysis import cutting
from cutline.analysis.content import Figure
from cutline.analysis.formats import PENDING, UNDEFINED, Number, count, measure, percent
from cutline.analysis.slow import if_ready
from cutline.analysis.topics.compare.duel import Duel, found
from cutline.analysis.topics.compare.leads import Leads
from cutline.analysis.uncertainty import likely
from cutline.metrics.arrays import ratio
from cutline.metrics.intervals import Interval

SMALLEST_P = 0.001


def verdict(duel: Duel) -> str:
    """old finds 22 more than new in the top 50 (26 against 4; on other cases, likely 13 to 29 more)."""
    where, (ahead, behind) = f"the {cutting.name(duel.first)}", _by_lead(duel)
    if not duel.first.matrix.size:
        return "No case is above your cut, so there is nothing to compare."
    winner, loser = duel.names[ahead], duel.names[behind]
    most, fewest = (count(found(duel.sides[at])) for at in (ahead, behind))
    decided = if_ready(duel.is_decided)
    if decided is None:
        return f"In {where}, {winner} finds {most} and {loser} {fewest}. Checking whether that is more than chance…"
    if not duel.picks[0].cases.size:
        return f"{winner} and {loser} pick the very same cases in {where}, and find {most}."
    if not decided:
        return f"Too close to call: in {where}, {winner} finds {most} and {loser} {fewest}."
    lead, interval = count(abs(duel.lead)), f"on other cases, {likely(_lead_of(duel, ahead), _rough)} more"
    return f"{winner} finds {lead} more than {loser} in {where} ({most} against {fewest}; {interval})."


def advice(duel: Duel) -> str:
    """Which to use, and why ROC AUC says otherwise if it does."""
    decided, (ahead, behind) = if_ready(duel.is_decided), _by_lead(duel)
    if not decided:
        return "A gap of this size could be luck. More cases would settle it." if duel.lead and decided is False else ""
    said = f"For a list this long, use {duel.names[ahead]}."
    theirs, its = (side.scored.areas.roc_auc for side in (duel.sides[behind], duel.sides[ahead]))
    if theirs is not None and its is not None and theirs > its and measure(theirs) != measure(its):
        said += (
            f" The other has the higher ROC AUC ({measure(theirs)} against {measure(its)}), but earns it "
            "below the cut, where nobody looks."
        )
    return said


def where_each_leads(duel: Duel, leads: Leads, places: list[int]) -> str:
    """The stretch around the cut, and the other score's longest one. `places` are those of the two among `leads`."""
    stretches, depth, said = leads.stretches(places), cutting.depth(duel.first), []
    for name, place in zip(duel.names, places, strict=True):
        if own := [stretch for stretch in stretches if stretch.leader == place]:
            _, start, stop = max(own, key=lambda each: (each.start <= depth <= each.stop, each.stop / each.start))
            first, last = (count(float(f"{round(end):.2g}")) for end in (start, stop))
            lengths = first if first == last else f"{first} to {last}"
            said.append((start, f"{name} leads for lists of about {lengths}"))
    return ", and ".join(text for _, text in sorted(said)) + "." if said else ""


def what_differs(duel: Duel) -> str:
    picks = if_ready(lambda: duel.picks)
    if not picks or not picks[0].cases.size:
        return ""
    first, second = (float(side.cases.positives.cases) for side in picks)
    return (
        f"Each picks {count(picks[0].cases.size)} that the other does not. Of those, {count(first)} "
        f"{duel.first.words.did(first)} for {duel.names[0]} and {count(second)} for {duel.names[1]}."
    )


def duel_figures(duel: Duel) -> tuple[Figure, ...]:
    return _lead(duel), _overlap(duel), _auc_lead(duel), _auc_test(duel), _from_below(duel)


def _lead(duel: Duel) -> Figure:
    ahead, behind = _by_lead(duel)
    meaning = (
        f"How many more {duel.first.words.positives} {duel.names[ahead]} finds than {duel.names[behind]}. The range is "
        "a paired 95% interval: cases that both pick cancel out. If it includes 0, the lead could be luck."
    )
    interval = if_ready(lambda: _lead_of(duel, ahead)) if duel.first.matrix.size else None
    return Figure(f"At the cut, lead of {duel.names[ahead]}", count(abs(duel.lead)), meaning, likely(interval, _rough))


def _overlap(duel: Duel) -> Figure:
    both, size = if_ready(duel.picked_by_both), duel.first.matrix.size
    meaning = "How many of the picked cases are the same for the two scores."
    detail = "" if both is None or not size else f"of {count(size)} ({percent(ratio(both, size))})"
    return Figure("Picked by both", PENDING if both is None else count(both), meaning, detail)


def _auc_lead(duel: Duel) -> Figure:
    if duel.auc_difference is None:
        return Figure("Lead in ROC AUC", UNDEFINED, "It needs cases of both outcomes.")
    ahead, test = int(duel.auc_difference < 0), if_ready(duel.auc_test)
    meaning = f"How much higher the ROC AUC of {duel.names[ahead]} is than that of {duel.names[1 - ahead]}."
    detail = likely(test and test.interval and _seen_by(ahead, test.interval), measure)
    return Figure(f"In ROC AUC, lead of {duel.names[ahead]}", measure(abs(duel.auc_difference)), meaning, detail)


def _auc_test(duel: Duel) -> Figure:
    label, test = "Is the AUC lead luck? (DeLong)", if_ready(duel.auc_test)
    if test is None:
        return Figure(label, PENDING, "The paired test is being worked out.")
    if test.p is None or test.z is None:
        return Figure(label, UNDEFINED, "There are too few cases for the paired test.")
    p = f"p < {SMALLEST_P}" if test.p < SMALLEST_P else f"p = {test.p:.3f}"
    meaning = (
        f"DeLong’s paired test (z = {test.z:.2f}). If the two scores had the same true ROC AUC, p is how often a gap "
        "this large would appear. Under 0.05 counts as real. It says nothing about the top of the list."
    )
    return Figure(label, "unlikely" if test.p < 0.05 else "could be", meaning, p)


def _from_below(duel: Duel) -> Figure:
    label, whole = "AUC lead earned below the cut", duel.auc_difference
    if not whole or duel.first.scored.lists:
        return Figure(label, UNDEFINED, "It needs one cut through all the cases, and two different ROC AUCs.")
    below = if_ready(duel.auc_difference_below_cut)
    if below is None:
        return Figure(label, PENDING, "It is being worked out.")
    sign, share = 1 if whole > 0 else -1, below / whole
    meaning = (
        f"ROC AUC is earned by each of the {duel.first.words.positives}. Of the lead of {duel.names[whole < 0]}, "
        f"{measure(abs(whole))}, those above the cut earn {measure(sign * (whole - below) + 0.0)} and those below it, "
        f"where nobody looks, {measure(sign * below + 0.0)}."
    )
    return Figure(
        label, Number("all of it" if share >= 1 else "none" if share <= 0 else percent(share), share), meaning
    )


def _by_lead(duel: Duel) -> tuple[int, int]:
    return (0, 1) if duel.lead >= 0 else (1, 0)


def _lead_of(duel: Duel, side: int) -> Interval:
    return _seen_by(side, duel.lead_interval)


def _seen_by(side: int, interval: Interval) -> Interval:
    return (0 - interval[1], 0 - interval[0]) if side else interval


def _rough(cases: float) -> str:
    return count(round(cases) if abs(cases) >= 1 else cases)
