"""The rarely needed choices: how the file was saved, and a second file with the outcomes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from cutline.data import Preview, Source
from cutline.data.source import DECIMAL_MARKS, FOR_OUTCOMES_FILE, SEPARATORS
from cutline.data.wording import shortened
from cutline.ui.importing.controls import Choice, Form, as_options, button
from cutline.ui.widgets.dialogs import DATA_TYPES, file_chooser, show_dialog
from cutline.ui.widgets.text import literal

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "iso8859-1": "Western (Latin-1)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
OVERRIDES: dict[str, tuple[str, dict[Any, str]]] = {
    "header_row": ("Column names are on", {0: "No line"} | {line: f"Line {line}" for line in range(1, 201)}),
    "decimal_mark": ("Decimal mark", {mark: f"{name.title()}, as in 0{mark}5" for name, mark in DECIMAL_MARKS.items()}),
    "separator": ("Cells are separated by", {sign: name.title() for name, sign in SEPARATORS.items()}),
    "encoding": ("Text encoding", ENCODINGS),
    "day_first": ("01/02/2024 is in", {True: "February", False: "January"}),
}
"""For each field of `Source`: its label, and the label of each value."""
OUTCOMES_OVERRIDES = {"header_row": "Its column names", "separator": "Its separator", "encoding": "Its text encoding"}


class SourceForm(Form):
    changed = Signal(object)

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._overrides = {
            field: Choice(label, partial(self._change, field)) for field, (label, _) in OVERRIDES.items()
        }
        for at, choice in enumerate(self._overrides.values()):
            self.place(choice, *divmod(at, 2))
        self._outcomes_file = button("Outcomes file", self._choose_or_remove_outcomes_file)
        self.place(self._outcomes_file, 2, 1)
        self._key = Choice("Match rows by", partial(self._change, "key"))
        self._outcomes_key = Choice("In the outcomes file", partial(self._change, "outcomes_key"))
        self._outcomes_overrides = {
            field: Choice(label, partial(self._change, FOR_OUTCOMES_FILE[field]))
            for field, label in OUTCOMES_OVERRIDES.items()
        }
        self._about_outcomes_file = [self._key, self._outcomes_key, *self._outcomes_overrides.values()]
        for at, choice in enumerate(self._about_outcomes_file):
            self.place(choice, 3 + at // 2, at % 2)

    def display(self, preview: Preview) -> None:
        self._source = source = preview.source
        for field, choice in self._overrides.items():
            self._display_override(choice, field, getattr(source, field), preview)
        path, there = source.outcomes_file, preview.outcomes_file
        self._outcomes_file.setText(literal(f"Remove {shortened(path.name)}") if path else "Add a second file…")
        for choice in self._about_outcomes_file:
            self.reveal(choice, path is not None)
        if path is None:
            return
        self._key.show_choices(as_options(preview.own_names), preview.detected.key)
        self._outcomes_key.show_choices(as_options(there.names if there else ()), preview.detected.outcomes_key)
        for field, choice in self._outcomes_overrides.items():
            self._display_override(choice, field, getattr(source, FOR_OUTCOMES_FILE[field]), there)

    def _display_override(self, choice: Choice, field: str, chosen: object, seen: Preview | None) -> None:
        """`seen` is None for a file that could not be opened, which may be for want of this very choice."""
        labels = OVERRIDES[field][1]
        detected = labels.get(getattr(seen.detected, field)) if seen and chosen is None else None
        automatic = (f"Automatic: {detected}" if detected else "Automatic", None)
        choice.show_choices([automatic, *((label, value) for value, label in labels.items())], chosen)
        self.reveal(choice, not seen or seen.is_text or field not in ("separator", "encoding"))

    def _change(self, field: str, value: object) -> None:
        self._source = replace(self._source, **{field: value})  # type: ignore[arg-type]
        self.changed.emit(self._source)

    def _choose_or_remove_outcomes_file(self) -> None:
        if self._source.outcomes_file:
            self.changed.emit(self._source.with_outcomes_file(None))
            return
        title, folder = "The file that holds the outcomes", self._source.path.parent
        show_dialog(file_chooser(self, title, folder, f"Tables ({DATA_TYPES})", self._add_outcomes_file))

    def _add_outcomes_file(self, path: Path) -> None:
        self.changed.emit(self._source.with_outcomes_file(path))
