"""Which columns join a file to its outcomes file."""

from cutline.data.guessing.names import SERIAL_WORDS, column_matching, find_column, mentions, names_id, squeezed
from cutline.data.guessing.profile import Profile, profiles_of
from cutline.data.reading.table import FileTable
from cutline.data.refusal import Question

COLUMNS_COMPARED = 30


def guess_keys(file: FileTable, other: FileTable) -> tuple[str, str]:
    source = file.source
    here, there = _possible_keys(file, source.key), _possible_keys(other, source.outcomes_key)
    if source.key and not source.outcomes_key and (twin := column_matching(here[0].name, other.names)):
        return here[0].name, twin
    pairs = [(ours, theirs) for ours in here for theirs in there]
    ids = [(ours, theirs) for ours, theirs in pairs if names_id(ours.name) and names_id(theirs.name)]
    same_id = [(ours, theirs) for ours, theirs in ids if squeezed(ours.name) == squeezed(theirs.name)]
    same_name = [(ours, theirs) for ours, theirs in pairs if squeezed(ours.name) == squeezed(theirs.name)]
    for candidates in (same_id, [pair for pair in pairs if _share_values(*pair)], same_name, ids, pairs):
        if len(candidates) == 1:
            return candidates[0][0].name, candidates[0][1].name
    raise Question(
        f"Which columns tell that a row of {source.name} and a row of {other.source.name} are the same case?",
        option_hint="Name them with --key COL, or with --key COL=COL_THERE if their names differ.",
        about="key",
    )


def _possible_keys(file: FileTable, named: str | None) -> list[Profile]:
    profiles = profiles_of(file.names, file.sample)
    if named:
        return [profiles[find_column(named, file.names, "key", "--key")]]
    titled = [column for column in profiles.values() if names_id(column.name)]
    return titled or [column for column in list(profiles.values())[:COLUMNS_COMPARED] if _may_identify(column)]


def _may_identify(column: Profile) -> bool:
    """Row numbers that a tool added are no key, since each file numbers its own rows."""
    varied = len(column.distinct) > max(2, len(column.present) / 2)
    is_row_number = mentions(column.name, SERIAL_WORDS - {"number", "num"}) or column.name == "Column 1"
    return varied and not (is_row_number and column.is_serial) and (column.is_whole or not column.is_numeric)


def _share_values(ours: Profile, theirs: Profile) -> bool:
    shared = {*ours.distinct} & {*theirs.distinct}
    return 2 * len(shared) > min(len(ours.distinct), len(theirs.distinct))
