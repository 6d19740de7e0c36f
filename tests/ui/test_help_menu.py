from files_driver import showing
from PySide6.QtCore import Qt

from cutline.ui.help import GlossaryDialog
from cutline.ui.help.tour import Tour
from cutline_resources import HIRING_SAMPLE


def test_f1_shows_one_glossary(app):
    for _ in range(2):
        app.shortcut(Qt.Key.Key_F1, Qt.KeyboardModifier.NoModifier)
    assert len(showing(app, GlossaryDialog)) == 1


def test_the_tour_starts_by_itself_only_once_and_then_on_request(app):
    for tours in 1, 0:
        app.window.close_file()
        app.click(app.window.start.samples[HIRING_SAMPLE])
        assert len(showing(app, Tour)) == tours
    app.window.close_file()
    app.window.take_tour()
    app.settle()
    assert len(showing(app, Tour)) == 1
