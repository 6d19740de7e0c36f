"""Which columns join a file to its outcomes file."""

from cutline.data.guessing.names import find_column, names_id, squeezed
from cutline.data.guessing.profile import profiles_of
from cutline.data.reading.table import FileTable
from cutline.data.refusal import Question


def guess_keys(file: FileTable, other: FileTable) -> tuple[str, str]:
    source = file.source
    here = [find_column(source.key, file.names, "key", "--key")] if source.key else _possible_keys(file)
    if source.outcomes_key:
        there = [find_column(source.outcomes_key, other.names, "key", "--key COL=")]
    else:
        there = list(other.names) if source.key else _possible_keys(other)
    pairs = [(ours, theirs) for ours in here for theirs in there]
    same_name = [(ours, theirs) for ours, theirs in pairs if squeezed(ours) == squeezed(theirs)]
    ours, theirs = profiles_of(file.names, file.sample), profiles_of(other.names, other.sample)
    same_values = [
        pair
        for pair in pairs[:400]
        if 2 * len({*ours[pair[0]].distinct} & {*theirs[pair[1]].distinct}) > len(other.sample)
    ]
    for candidates in (pairs, same_name, [pair for pair in same_name if names_id(pair[0])], same_values):
        if len(candidates) == 1:
            return candidates[0]
    raise Question(
        f"Which columns tell that a row of {source.name} and a row of {other.source.name} are the same case?",
        option_hint="Name them with --key COL, or with --key COL=COL_THERE if their names differ.",
        about="key",
    )


def _possible_keys(file: FileTable) -> list[str]:
    profiles = profiles_of(file.names, file.sample).values()
    named = [column.name for column in profiles if names_id(column.name)]
    return named or [
        column.name for column in profiles if column.is_unique and (column.is_whole or not column.is_numeric)
    ]
