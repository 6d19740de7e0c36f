"""The last part of a report: what someone needs in order to check it."""

from collections.abc import Iterable, Iterator

from cutline import __version__
from cutline.analysis import cutting
from cutline.analysis.content import Table
from cutline.analysis.formats import exact, plural
from cutline.analysis.saving import fingerprints
from cutline.analysis.snapshot import Snapshot
from cutline.analysis.topics.calibration.charts import distortion_of
from cutline.analysis.topics.outcomes.options import Options
from cutline.data.account import Entry
from cutline.metrics import Threshold, Top
from cutline.report.document import Part, Prose

Fact = tuple[str, str]

DEFINITIONS = {
    "Precision": "Of the cases above the cut that have an outcome, the share that are positive.",
    "Recall": "Of all the positive cases, the share that are above the cut.",
    "ROC AUC": "The chance that a positive case outranks a negative one. Ties count half.",
    "Average precision": "The sum, over the distinct scores, of the recall gained times the precision there.",
    "Trapezoid PR area": "The area under straight lines through the same points, from recall 0 and precision 1.",
    "Brier score": "The mean squared gap between the score, read as a probability, and the outcome as 1 or 0.",
    "Ties at the cut": "Each row of a block of equal scores counts by the share of the block that fits above the cut.",
    "“Likely”": "A 95% interval, from the real rows alone. The copies that a what-if makes are no evidence.",
}


def method(snapshot: Snapshot, omissions: Iterable[Fact]) -> Part:
    """`omissions` says what the report leaves out, and why. Slow."""
    tables = {
        "The data": _data(snapshot),
        "The columns": _columns(snapshot),
        "The settings": _settings(snapshot),
        "Left out of this report": omissions,
        "Definitions": DEFINITIONS.items(),
    }
    blocks = (Table(title, ("", ""), [fact for fact in facts if fact[1]]) for title, facts in tables.items())
    return Part("Method", (Prose("How was this worked out?", "question"), *(table for table in blocks if table.rows)))


def _data(snapshot: Snapshot) -> Iterator[Fact]:
    dataset = snapshot.study.dataset
    source, account, sha256 = dataset.source, dataset.account, fingerprints(dataset)
    yield "File", source.name
    yield "Sheet", source.sheet or ""
    yield "SHA-256", sha256.data
    yield (
        "Rows",
        " ".join([account.headline, "In detail:" * bool(account.entries), *map(_counted, account.entries)]).strip(),
    )
    if account.join:
        yield "Outcomes file", account.join.file
        yield "Its SHA-256", sha256.outcomes or ""
        yield "Matching", " ".join([account.join.headline, *map(_counted, account.join.entries)])
    if audit := snapshot.settings.of(Options).audit:
        yield "Audit", audit.name


def _counted(entry: Entry) -> str:
    """Without its examples, which quote the file."""
    return f"{plural(entry.rows, 'row')} {entry.reason}."


def _columns(snapshot: Snapshot) -> Iterator[Fact]:
    dataset, scope, score = snapshot.study.dataset, snapshot.study.scope, snapshot.settings.score
    roles = dataset.roles

    def guessed(role: str) -> str:
        return " (guessed by Cutline)" if role in dataset.guessed else ""

    def directed(name: str) -> str:
        return f"{name}, where {'lower' if name in scope.lower_is_better else 'higher'} ranks first"

    yield "Outcome", f"{roles.outcome}{guessed('outcome')}"
    yield "Positive", dataset.positive_name + guessed("positive")
    yield "Negative", dataset.negative_name
    yield "Counted as no outcome", ", ".join(roles.ignore_outcomes)
    yield "Score", directed(score) + guessed("scores")
    yield "Other scores", "; ".join(directed(name) for name in roles.scores if name != score)
    yield "Score that means 100%", ", ".join(f"{exact(maximum)} in {name}" for name, maximum in scope.score_maxima)
    if roles.weight:
        yield "Weights", f"{roles.weight}{guessed('weight')}: how many cases each row stands for"
    elif roles.count:
        yield "Weights", f"{roles.count}{guessed('count')}: how many times each row was observed"
    else:
        yield "Weights", "None: each row is one case"


def _settings(snapshot: Snapshot) -> Iterator[Fact]:
    study, cut = snapshot.study, snapshot.settings.cut
    kind = "threshold" if isinstance(cut, Threshold) else "k" if isinstance(cut, Top) else "share"
    name = cutting.name(snapshot)
    yield "Cut", name if exact(cut.value) in name.replace(",", "").split() else f"{name} ({kind} {exact(cut.value)})"
    if (per := study.scope.per) and study.lists:
        yield "Lists", f"{plural(len(study.lists.names), 'list')}, one for each {per.period or 'value'} of {per.column}"
    yield "Filters", " and ".join(map(str, study.scope.filters)) or "None"
    yield "Rows with no outcome", "Left out" if study.leaves_out_unknown else "Keep their place in the list"
    supposed = [f"each negative row counts {exact(snapshot.weight)} times"] if snapshot.weight != 1 else []
    if edits := study.scope.edits:
        supposed.append(f"pretended values in {plural(len({edit.row for edit in edits}), 'row')}")
    if distortion_of(snapshot):
        supposed.append("distorted scores, on the Calibration page alone")
    yield "What-if", f"On: {'; '.join(supposed)}" if supposed else "None: the figures are the file’s own"
    yield "Program", f"Cutline {__version__}"
