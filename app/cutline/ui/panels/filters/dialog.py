"""Sets the filter on one column."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QStackedWidget, QWidget

from cutline.analysis.columns import DateFilter, Filter, RangeFilter, ValueFilter
from cutline.analysis.grouping.choices import has_many_numbers, likely_grouping, spare_columns
from cutline.analysis.snapshot import Snapshot
from cutline.data import Kind
from cutline.data.refusal import Question, Refusal
from cutline.ui.panels.filters.editors import DateEditor, RangeEditor, ValueEditor
from cutline.ui.store import Store
from cutline.ui.view import View
from cutline.ui.widgets.inputs import Choice
from cutline.ui.widgets.layout import column, row
from cutline.ui.widgets.text import label

Button = QDialogButtonBox.StandardButton
FORMS = ("is one of", ValueFilter), ("is between numbers", RangeFilter), ("is between dates", DateFilter)


class FilterForm(View):
    def __init__(self, store: Store, name: str | None, buttons: QDialogButtonBox) -> None:
        super().__init__(store)
        dataset, self._ok = store.snapshot.study.dataset, buttons.button(Button.Ok)
        self._columns = list(dict.fromkeys([*spare_columns(dataset), *dataset.columns]))
        self.column, self.form = Choice("Column", self._choose), Choice("Kind of filter", self._choose_form)
        self.values, self.range, self.dates = ValueEditor(), RangeEditor(), DateEditor()
        self._editors: dict[type, ValueEditor | RangeEditor | DateEditor]
        self._editors = {ValueFilter: self.values, RangeFilter: self.range, DateFilter: self.dates}
        self.message, self.reply = label(), QPushButton("Answer…", autoDefault=False)
        self.message.setWordWrap(True)
        self.reply.clicked.connect(lambda: store.work.explain(self.refusal, store.answer) if self.refusal else None)
        self._stack, self._blank, self._loaded = QStackedWidget(), QWidget(), object()
        for page in self._blank, *self._editors.values():
            self._stack.addWidget(page)
        caption = label("&Keep the rows where")
        caption.setBuddy(self.column)
        heading = row(caption, (self.column, 1), self.form)
        column(heading, (self._stack, 1), row((self.message, 1), self.reply), parent=self, gap=8)
        guess = likely_grouping(dataset)
        self._choose(name or (guess.column if guess else self._columns[0]))

    def draw(self, snapshot: Snapshot) -> None:
        self.column.show_choices([(name, name) for name in self._columns], self._name)
        self.form.show_choices(FORMS, self._kind)
        if self._loaded != (self._name, self._kind):
            self._editors[self._kind].load(snapshot.study.dataset, self._name, self._present())
            self._loaded = self._name, self._kind
            self._show(self._editors[self._kind], "")

    def draw_instead(self, reason: str) -> None:
        self._loaded = None
        self._show(self._blank, reason)

    def apply(self) -> bool:
        """Whether the filter was taken."""
        try:
            condition = self._editors[self._kind].condition(self._name)
        except Refusal as refusal:
            self.message.setText(str(refusal))
            return False
        filters, present = self.store.settings.scope.filters, self._present()
        changed = (*(condition if each == present else each for each in filters), None if present else condition)
        self.store.rescope("filtering the rows", filters=tuple(filter(None, changed)))
        return True

    def _present(self) -> Filter | None:
        return next((each for each in self.store.settings.scope.filters if each.column == self._name), None)

    def _choose(self, name: str) -> None:
        dataset, self._name = self.store.snapshot.study.dataset, name
        is_amount = has_many_numbers(dataset, name)
        usual = DateFilter if dataset.kinds[name] is Kind.DATE else RangeFilter if is_amount else ValueFilter
        self._choose_form(type(present) if (present := self._present()) else usual)

    def _choose_form(self, kind: type) -> None:
        self._kind = kind
        self.refresh()

    def _show(self, page: QWidget, message: str) -> None:
        self._stack.setCurrentWidget(page)
        self.message.setText(message)
        self.reply.setVisible(isinstance(self.refusal, Question) and bool(self.refusal.answers))
        self._ok.setEnabled(page is not self._blank)


class FilterDialog(QDialog):
    def __init__(self, store: Store, name: str | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Filter the rows")
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.form = FilterForm(store, name, self.buttons)
        self.buttons.accepted.connect(lambda: self.accept() if self.form.apply() else None)
        self.buttons.rejected.connect(self.reject)
        note = label("Every page then ranks only these rows. Your file is not changed.", muted=True)
        column((self.form, 1), note, self.buttons, parent=self, gap=8).setContentsMargins(12, 12, 12, 12)
        self.resize(self.fontMetrics().averageCharWidth() * 78, self.fontMetrics().height() * 24)
