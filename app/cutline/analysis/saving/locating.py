"""Where the data of an analysis is."""

import os
from dataclasses import replace
from pathlib import Path

from cutline.data import Source
from cutline_resources import HIRING_SAMPLE

SAMPLE_FOLDER = HIRING_SAMPLE.parent


def is_sample(source: Source) -> bool:
    return source.path.parent == SAMPLE_FOLDER


def located(source: Source, folder: Path) -> Source:
    """A file that is not where it was is looked for in the analysis's own `folder`, and then among the samples."""

    def found(was: Path) -> Path:
        return next(filter(os.path.isfile, (was, folder.absolute() / was.name, SAMPLE_FOLDER / was.name)), was)

    path = found(source.path) if source.pasted is None else Path(source.name)
    return replace(source, path=path, outcomes_file=source.outcomes_file and found(source.outcomes_file))


def missing_file(source: Source) -> Path | None:
    needed = source.path if source.pasted is None else None, source.outcomes_file
    return next((path for path in needed if path and not os.path.isfile(path)), None)  # noqa: PTH113 (it never raises)


def with_other_data(source: Source, path: Path) -> Source:
    """Another file in its place. What was said about the spelling of one type of file is no guide to another."""
    if path.suffix.lower() != source.path.suffix.lower():
        source = replace(source, sheet=None, encoding=None, separator=None, header_row=None, decimal_mark=None)
    return replace(source, path=path, pasted=None)
