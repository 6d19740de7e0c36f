"""Text that must fit the room that it has."""

from cutline.ui.widgets.text import Text


def test_text_that_cannot_fit_loses_whole_sentences(qtbot):
    text = Text("It is 0.5 here. That is poor. " + "Much more could be said. " * 20)
    qtbot.addWidget(text)
    text.resize(text.fontMetrics().horizontalAdvance("It is 0.5 here. That is poor. Much"), text.height())
    assert text._fitted()[1] == "It is 0.5 here. That is poor. …"
