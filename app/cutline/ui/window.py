"""The main window: the start screen, or the workspace of an open file."""

from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from cutline.analysis.snapshot import Snapshot
from cutline.data import Roles, Source
from cutline.ui import preferences
from cutline.ui.jobs import Jobs
from cutline.ui.menus import Menus
from cutline.ui.opening import Opener, Prepare
from cutline.ui.start import SAMPLES, StartScreen
from cutline.ui.store import Store
from cutline.ui.work import Work
from cutline.ui.workspace import OVERVIEW, Workspace

USUAL_SIZE = 1440, 860


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Cutline")
        self.setAcceptDrops(True)
        self.workspace: Workspace | None = None
        self.start, self._screens = StartScreen(), QStackedWidget()
        self._screens.addWidget(self.start)
        self.setCentralWidget(self._screens)
        self.jobs = Jobs(self)
        self.work = Work(self.jobs, self)
        self.opener = Opener(self.work)
        self.menus = Menus(self, self.opener)
        self.opener.opened.connect(self._show_snapshot)
        self.start.browse_wanted.connect(self.opener.browse)
        self.start.file_chosen.connect(self.opener.open)
        self.start.sample_chosen.connect(self.opener.open_sample)
        self.menus.close_wanted.connect(self.close_file)
        room = self.screen().availableSize()
        self.resize(QSize(*USUAL_SIZE).boundedTo(room))
        if self.size() != QSize(*USUAL_SIZE):
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def open_directly(self, source: Source, roles: Roles, prepare: Prepare = Snapshot.first) -> None:
        """Open a file with no dialog, unless it raises a question."""
        self.opener.load(source, roles, prepare)
        import_module(f"cutline.ui.pages.{OVERVIEW}")  # pyqtgraph loads while the file is being read

    def close_file(self) -> None:
        if self.workspace:
            self.workspace.store.close()
            self._screens.removeWidget(self.workspace)
            self.workspace.deleteLater()
        self.workspace = None
        self.menus.serve(None)
        self.setWindowTitle("Cutline")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _local_file(event.mimeData()):
            self.opener.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_file()
        self.jobs.close()

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        self.close_file()
        self.workspace = Workspace(Store(self.work, snapshot))
        self.workspace.file_bar.change_wanted.connect(self.menus.change_columns.trigger)
        self.workspace.file_bar.account_wanted.connect(self.menus.account.trigger)
        self.workspace.store.reading_wanted.connect(self.opener.load)
        self.menus.serve(self.workspace)
        self._screens.addWidget(self.workspace)
        self._screens.setCurrentWidget(self.workspace)
        self.workspace.cut.slider.setFocus()
        source = snapshot.study.dataset.source
        if source.path not in SAMPLES and source.path.is_file():
            preferences.remember_file(source.path)
        self.repaint()
        self.setWindowTitle(f"{source.name} – Cutline")


def _local_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
