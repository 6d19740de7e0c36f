"""Which score column belongs to which class or label, going by the names."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from cutline.data.guessing.names import words

Words = tuple[str, ...]
Pattern = tuple[Words, Words]
"""The words before and after the part of a name that varies."""


def class_columns(classes: Sequence[str], columns: Sequence[str], model: tuple[str, str]) -> dict[str, str]:
    """The column of each class that is named as the `model` class's is: p_billing, then p_login."""
    patterns, found = set(_patterns(words(model[1]), words(model[0]))), dict[str, str]()
    for name in classes:
        alike = [column for column in columns if patterns.intersection(_patterns(words(column), words(name)))]
        if len(alike) > 1:  # such as A+ and A-, which only their signs tell apart
            alike = [column for column in alike if name.casefold() in column.casefold()]
        found |= {name: alike[0]} if len(alike) == 1 else {}
    return found | dict([model])


def mentions_class(column: str, name: str) -> bool:
    return any(_patterns(words(column), words(name)))


@lru_cache(maxsize=8)
def label_columns(columns: tuple[str, ...], model: tuple[str, str]) -> dict[str, str]:
    """The pairs of outcome and score columns that are named as the `model` pair is: is_spam and p_spam."""
    outcome, score = map(words, model)
    by_words = {words(column): column for column in columns}
    best = dict([model])
    for start, stop in combinations(range(len(outcome) + 1), 2):
        for before, after in _patterns(score, outcome[start:stop]):
            middles = ((column, _middle(name, outcome[:start], outcome[stop:])) for name, column in by_words.items())
            pairs = {column: by_words.get((*before, *middle, *after)) for column, middle in middles if middle}
            found = {column: other for column, other in pairs.items() if other and other != column}
            best = max(best, found | dict([model]), key=len)
    return best


def _patterns(name: Words, part: Words) -> Iterator[Pattern]:
    for at in range(len(name) - len(part) + 1 if part else 0):
        if name[at : at + len(part)] == part:
            yield name[:at], name[at + len(part) :]


def _middle(name: Words, before: Sequence[str], after: Sequence[str]) -> Words:
    middle = name[len(before) : len(name) - len(after)]
    return middle if (*before, *middle, *after) == name else ()
