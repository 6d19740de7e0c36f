"""Shows how a file will be read, for the user to confirm or change."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QHBoxLayout, QVBoxLayout, QWidget

from cutline.data import Answer, Preview, Question, Refusal, Roles, Source, preview
from cutline.ui.importing import memory
from cutline.ui.importing.controls import Choice, Form, as_options, button, paragraph
from cutline.ui.importing.preview_table import PreviewTable
from cutline.ui.importing.question_banner import QuestionBanner
from cutline.ui.importing.roles_form import RolesForm
from cutline.ui.importing.source_form import OVERRIDES, SourceForm
from cutline.ui.jobs import Jobs

SIZE = (980, 600)
ASKED_AMONG_MORE_OPTIONS = (*OVERRIDES, "key", "outcomes_file", "outcome")


class ImportDialog(QDialog):
    confirmed = Signal(object)
    """With `(Source, Roles)`."""
    refused = Signal(object)
    """With the `Refusal` of a file that no choice could open."""

    def __init__(
        self, jobs: Jobs, source: Source, roles: Roles, question: Refusal | None = None, parent: QWidget | None = None
    ) -> None:
        """`question` is what loading raised. It is shown until the user changes something."""
        super().__init__(parent)
        self.setWindowTitle(f"Open {source.name}")
        self._jobs, self._source, self._roles, self._question = jobs, source, roles, question
        self._may_recall = question is None and roles == Roles()
        self._recalled: memory.Choices | None = None
        self._first_seen: Preview | None = None
        self._preview: Preview | None = None
        self._leads_focus = True
        """Whether focus goes to the next step. It stays put while the user works through the forms."""
        self._build()
        self.resize(*SIZE)
        self._show_forms(Preview(source, source, Roles()))
        self._refresh()

    def accept(self) -> None:
        if self._preview and self._open.isEnabled():
            memory.remember(self._first_seen or self._preview, self._preview, self._roles)
            super().accept()
            self.confirmed.emit((self._source, self._preview.roles))

    def done(self, result: int) -> None:
        self._jobs.cancel(self)
        super().done(result)

    def _build(self) -> None:
        self._banner = QuestionBanner()
        self._banner.answered.connect(self._answer)
        self._sheet = Choice("Sheet", lambda sheet: self._change(replace(self._source, sheet=sheet), self._roles))
        self._sheet_form = Form()
        self._sheet_form.place(self._sheet, 0, 0)
        self._roles_form = RolesForm()
        self._roles_form.changed.connect(lambda roles: self._change(self._source, roles))
        self._source_form = SourceForm(self._source)
        self._source_form.changed.connect(self._change_source)
        self._source_form.hide()
        self._table = PreviewTable()
        self._status = paragraph("status")
        self._more = QCheckBox("&More options")
        self._more.setAccessibleName("More options")
        self._more.toggled.connect(self._source_form.setVisible)
        self._start_again = button("Guess again", self._forget_choices)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        for each in buttons.buttons():
            each.setAccessibleName(each.text().replace("&", ""))
        self._open = buttons.button(QDialogButtonBox.StandardButton.Open)
        self._open.setDefault(True)

        footer = QHBoxLayout()
        for control in (self._more, self._start_again, buttons):
            footer.addWidget(control)
        layout = QVBoxLayout(self)
        for part in (self._banner, self._sheet_form, self._roles_form, self._table, self._status, self._source_form):
            layout.addWidget(part, stretch=int(part is self._table))
        layout.addLayout(footer)

    def _answer(self, answer: Answer) -> None:
        self._change(replace(self._source, **answer.source), replace(self._roles, **answer.roles), lead_focus=True)

    def _change_source(self, source: Source) -> None:
        same_outcomes = source.outcomes_file == self._source.outcomes_file
        self._change(source, self._roles if same_outcomes else self._roles.with_outcome(None))

    def _forget_choices(self) -> None:
        source = self._source
        self._change(
            Source(source.path, source.sheet, outcomes_file=source.outcomes_file, pasted=source.pasted),
            Roles(),
            lead_focus=True,
        )

    def _change(self, source: Source, roles: Roles, *, lead_focus: bool = False) -> None:
        self._source, self._roles, self._leads_focus = source, roles, lead_focus
        self._question = self._recalled = None
        self._refresh()

    def _refresh(self) -> None:
        self._open.setEnabled(False)
        work = partial(preview, self._source, self._roles, earlier=self._preview)
        self._jobs.start(self, work, self._previewed, self._failed, self._progressed)
        if self._preview is None:
            self._status.setText(f"Reading {self._source.name}…")

    def _progressed(self, step: str, share: float) -> None:
        if share < 1:
            self._status.setText(f"{step}… {share:.0%}")

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, Refusal):
            self.reject()
            raise error
        if self._preview:  # the user's latest choice is at fault, and can be taken back
            self._previewed(replace(self._preview, source=self._source, doubt=error, columns=None))
        else:
            self.reject()
            self.refused.emit(error)

    def _previewed(self, seen: Preview) -> None:
        if self._first_seen is None and seen.names:
            self._first_seen = seen
            if self._may_recall and (recalled := memory.recall(seen)):
                self._preview, self._recalled = seen, recalled
                self._source, self._roles = recalled.source, recalled.roles
                self._refresh()
                return
        if self._recalled and self._first_seen and self._recalled.columns != memory.signature(seen.own_names):
            self._change(self._first_seen.source, self._roles, lead_focus=True)  # this file was saved differently
            return
        self._preview = seen
        self._show_forms(seen)
        self._show_verdict(seen)

    def _show_forms(self, seen: Preview) -> None:
        doubt = seen.doubt
        sheets = seen.sheets
        if isinstance(doubt, Question) and doubt.about == "sheet":
            sheets = tuple(answer.label for answer in doubt.answers)
        self._sheet.show_choices(as_options(sheets), seen.detected.sheet)
        self._sheet_form.setVisible(len(sheets) > 1)
        self._roles_form.display(seen, self._roles)
        self._roles_form.setEnabled(bool(seen.names))
        self._source_form.display(seen)
        self._table.display(seen)
        self._banner.display(self._question or doubt)
        untouched = self._roles == Roles() and self._source == (self._first_seen or seen).source
        self._start_again.setVisible(not untouched)

    def _show_verdict(self, seen: Preview) -> None:
        doubt = self._question or seen.doubt
        asked = doubt if isinstance(doubt, Question) else None
        if seen.source.outcomes_file or (asked and asked.about in ASKED_AMONG_MORE_OPTIONS and not asked.answers):
            self._more.setChecked(True)
        notes = [seen.join.headline] if seen.join else []
        notes += ["These are the choices you made last time for a file with these columns."] * bool(self._recalled)
        self._status.setText(" ".join(notes) or ("" if doubt else "If these choices look right, press Open."))
        # A fault that has no answer here may since have been mended in the file, so it can be tried again.
        self._open.setEnabled(seen.doubt is None and not self._banner.buttons)
        if self._leads_focus:
            (self._banner.buttons or [self._open])[0].setFocus(Qt.FocusReason.OtherFocusReason)
