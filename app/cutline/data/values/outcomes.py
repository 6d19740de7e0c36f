"""Which outcome values are positive, negative or neither."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cutline.data.refusal import MOST_ANSWERS, Answer, Question
from cutline.data.roles import Roles
from cutline.data.values.missing import is_missing
from cutline.data.wording import counted, joined, listed, quoted

MOST_OUTCOME_VALUES = 1000
FEW_VALUES = 4
"""A pair of outcomes, with a stray or two."""
_PAIRS = """1/0 1/-1 true/false t/f yes/no y/n pass/fail passed/failed positive/negative pos/neg success/failure
    event/nonevent hit/miss win/loss won/lost hired/rejected fraud/legit fraud/legitimate fraud/genuine spam/ham
    ja/nein j/n wahr/falsch ja/nee waar/onwaar ja/nej oui/non vrai/faux sí/no si/no sì/no verdadero/falso vero/falso
    sim/não verdadeiro/falso tak/nie да/нет 是/否 ✓/✗ +/-"""
UNMISTAKABLE = [(pair.split("/")[0], pair.split("/")[1]) for pair in _PAIRS.split()]
_YES, _NO = {"1", "true", "yes", "y"}, {"0", "false", "no", "n"}
_is_undecided = re.compile(
    r"\b(?:pending|open|unknown|undecided|unresolved|tbd|a?waiting|not yet|in progress|(?:in|under) review)\b"
).search
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(?:[.,][0-9]*)?(?:e[-+]?[0-9]+)?")


def value_key(text: str) -> str:
    """What is left of a value without case, spacing and number format: " Yes" is "yes", and 1.0 is 1."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())
    return f"{float(key.replace(',', '.')) + 0:.15g}" if _PLAIN_NUMBER.fullmatch(key) else key


def distinct_values(texts: Iterable[str]) -> dict[str, str]:
    """The first spelling of each value that is not missing, by its key."""
    texts = [text.strip() for text in texts]
    values: dict[str, str] = {}
    for text in texts:
        if not is_missing(text) or (text == "-" and "+" in texts):
            values.setdefault(value_key(text), text)
    return values


def unmistakable_pair(keys: Iterable[str]) -> tuple[str, str] | None:
    """The positive and the negative key, where all the keys belong to one well-known pair."""
    keys = set(keys)
    negations = [(key, f"{no}{gap}{key}") for key in keys for no in ("not", "no", "non") for gap in (" ", "_", "-", "")]
    pairs = [*UNMISTAKABLE, *(pair for pair in negations if pair[1] in keys)]
    return next((pair for pair in pairs if keys and keys <= set(pair)), None)


def synonyms(key: str) -> set[str]:
    return next((words for words in (_YES, _NO) if key in words), {key})


@dataclass(frozen=True)
class Classes:
    positive: str
    """In the file's spelling, like the two below."""
    negatives: tuple[str, ...]
    ignored: tuple[str, ...]

    @property
    def negative_name(self) -> str:
        if len(self.negatives) == 1:
            return self.negatives[0]
        partner = unmistakable_pair([value_key(self.positive)])
        if not self.negatives and partner and partner[0] == value_key(self.positive):
            return partner[1]
        return f"not {self.positive}"

    def labels(self, texts: Iterable[str]) -> list[int]:
        """1, 0 or -1 for each text."""
        label_of = {value_key(text): 0 for text in self.negatives} | {value_key(self.positive): 1}
        return [label_of.get(value_key(text), -1) for text in texts]


def classify(column: str, texts: Sequence[str], roles: Roles, first_cells: Sequence[str] = ()) -> Classes:
    """Sort the distinct texts of the outcome column, asking where the roles leave doubt.

    A question goes by `first_cells` to put the likeliest answer first.
    """
    values = distinct_values(texts)
    # "None" is a class beside "Severe", and can be named as one, but beside two other values it means no outcome.
    named = value_key(roles.positive or "")
    for text in texts:
        lone_other = len(values) == 1 and not unmistakable_pair(values)
        if text.strip() and (value_key(text) == named or (value_key(text) == "none" and lone_other)):
            values.setdefault(value_key(text), text.strip())
    ignored = tuple(values.pop(value_key(text), text) for text in roles.ignore_outcomes)
    if not values:
        raise Question(
            f"No row has an outcome in the column {quoted(column)}.",
            option_hint="Name another column with --outcome COL.",
            about="outcome",
        )
    positive = _positive(column, values, roles.positive, first_cells)
    negatives = [text for key, text in values.items() if key != value_key(positive)]
    if len(negatives) > 1 and not roles.one_vs_rest:
        raise _too_many_values(column, positive, negatives, roles, first_cells)
    return Classes(positive, tuple(negatives), ignored)


def _positive(column: str, values: dict[str, str], given: str | None, first_cells: Sequence[str]) -> str:
    if given is None:
        pairs = [pair for pair in UNMISTAKABLE if set(pair) <= values.keys()]
        # In 0/1/2 the 1 is just one class of three, whereas yes/no/pending is a pair with a stray.
        numbered = all(_PLAIN_NUMBER.fullmatch(key) for key in values)
        pair = unmistakable_pair(values) or (pairs[0] if len(pairs) == 1 and not numbered else None)
        if pair:
            return values.get(pair[0], pair[0])
        raise _ask_positive(column, values, first_cells)
    key = value_key(given)
    same_meaning = synonyms(key) & values.keys()
    if key in values or len(same_meaning) == 1:
        return values.get(key) or values[same_meaning.pop()]
    if unmistakable_pair([key, *values]):
        return given
    raise _ask_positive(column, values, first_cells, f"The column {quoted(column)} has no {quoted(given)}. ")


def _ask_positive(column: str, values: dict[str, str], first_cells: Sequence[str], preface: str = "") -> Question:
    times = Counter(map(value_key, first_cells))
    keys = sorted(values, key=lambda key: (bool(_is_undecided(key)), times[key]))
    shown = [f"{quoted(values[key])} {counted(times[key], 'time')}" for key in keys]
    holds = (
        f"In the first {counted(len(first_cells), 'row')}, the column {quoted(column)} says {joined(shown)}."
        if first_cells
        else f"The column {quoted(column)} holds {listed(list(values.values()))}."
    )
    return Question(
        f"{preface}What is the model trying to find? It is usually the rarer outcome. {holds}",
        option_hint="Name it with --positive VALUE.",
        about="positive",
        answers=[Answer(values[key], roles={"positive": values[key]}) for key in keys if len(keys) <= MOST_ANSWERS],
    )


def _too_many_values(
    column: str, positive: str, others: list[str], roles: Roles, first_cells: Sequence[str]
) -> Question:
    times = Counter(map(value_key, first_cells))
    others = sorted(others, key=lambda text: (bool(_is_undecided(value_key(text))), -times[value_key(text)]))
    partners = [text for text in others if unmistakable_pair([value_key(positive), value_key(text)])]
    answers = []
    for negative in (partners or others)[:FEW_VALUES]:
        rest = [text for text in others if text != negative]
        label = f"Treat {listed(rest, most=3)} as not known yet"
        answers.append(Answer(label, roles={"ignore_outcomes": (*roles.ignore_outcomes, *rest)}))
    keep_all = Answer(f"Count all others as not {quoted(positive)}", roles={"one_vs_rest": True})
    answers = [*answers, keep_all] if partners or len(others) == 2 else [keep_all, *answers]  # many suggest classes
    return Question(
        f"The column {quoted(column)} holds more than two outcomes: {listed([positive, *others])}. "
        "Does any of them mean that what happened is not known yet?",
        option_hint="Set values aside with --ignore-outcome VALUE, or count all others as negative with --one-vs-rest.",
        about="ignore_outcomes",
        answers=answers,
    )
