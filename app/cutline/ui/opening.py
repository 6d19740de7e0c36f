"""From a file to a snapshot: confirm the columns, read, rank. Whatever is open stays open until this succeeds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog

from cutline.analysis.slow import watched
from cutline.analysis.snapshot import Snapshot
from cutline.data import Dataset, Roles, Source, load
from cutline.data.progress import Progress
from cutline.data.refusal import Question, Refusal
from cutline.ui import preferences
from cutline.ui.work import Work

Prepare = Callable[[Dataset], Snapshot]
"""Runs on the worker, once the file is read."""

FILE_TYPES = "Scored files (*.csv *.tsv *.txt *.gz *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet);;All files (*)"


class Opener(QObject):
    opened = Signal(object)

    def __init__(self, work: Work) -> None:
        super().__init__(work)
        self._work = work
        self.dialog: QDialog | None = None

    def browse(self) -> None:
        folder = next((str(path.parent) for path in preferences.recent_files()), "")
        dialog = QFileDialog(self._work.window(), "Open a scored file", folder, FILE_TYPES)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self.open(Path(name)))
        self._show(dialog)

    def open(self, path: Path) -> None:
        self.confirm(Source(path), Roles())

    def open_sample(self, path: Path) -> None:
        self.load(Source(path), Roles())

    def paste(self) -> None:
        from cutline.ui.importing import pasted_source

        if text := QGuiApplication.clipboard().text():
            self.confirm(pasted_source(text), Roles())
        else:
            self._work.explain(Refusal("There is nothing to paste. Copy some cells in your spreadsheet first."))

    def change_columns(self, snapshot: Snapshot) -> None:
        dataset, scope = snapshot.study.dataset, snapshot.study.scope
        roles = replace(dataset.roles, lower_is_better=scope.lower_is_better, score_maximum=scope.score_maximum)
        self.confirm(dataset.source, roles)

    def confirm(
        self, source: Source, roles: Roles, question: Refusal | None = None, prepare: Prepare = Snapshot.first
    ) -> None:
        """Show the guess over a preview, and load what the user confirms."""
        from cutline.ui.importing import ImportDialog

        dialog = ImportDialog(self._work.jobs, source, roles, question, self._work.window())
        dialog.confirmed.connect(lambda choice: self.load(choice[0], choice[1], prepare))
        dialog.refused.connect(self._work.explain)
        self._show(dialog)

    def load(self, source: Source, roles: Roles, prepare: Prepare = Snapshot.first) -> None:
        """Load without asking, unless the file raises a question."""

        def read(progress: Progress) -> Snapshot:
            with watched(progress):
                return _with_both_outcomes(prepare(load(source, roles, progress)))

        self._work.start(self, read, self.opened.emit, partial(self._fail, source, roles, prepare))

    def _fail(self, source: Source, roles: Roles, prepare: Prepare, cause: Exception) -> None:
        if isinstance(cause, Question):
            self.confirm(source, roles, cause, prepare)
        else:
            self._work.explain(cause)

    def _show(self, dialog: QDialog) -> None:
        if self.dialog:
            self.dialog.reject()
        self.dialog = dialog
        dialog.finished.connect(partial(self._forget, dialog))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _forget(self, dialog: QDialog, *_: object) -> None:
        if self.dialog is dialog:
            self.dialog = None


def _with_both_outcomes(snapshot: Snapshot) -> Snapshot:
    ranking, words = snapshot.scored.ranking, snapshot.words
    if ranking.positives.rows and ranking.negatives.rows:
        return snapshot
    found = (
        f"Every scored row with an outcome has {words.positive}"
        if ranking.positives.rows
        else f"No scored row has {words.positive}"
    )
    raise Refusal(f"{found}. To judge a score, Cutline needs cases of both outcomes.")
