import json
import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
pytest.register_assert_rewrite("driver", "walker")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def preferences(qapp, tmp_path):
    """Keeps `QSettings()` in a folder of this test's own."""
    from PySide6.QtCore import QSettings

    qapp.setOrganizationName("Cutline")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))


@pytest.fixture(scope="session")
def qapp():
    from cutline.ui.application import create_application

    return create_application()


@pytest.fixture
def app(qtbot, preferences, tmp_path):
    """The window, on its start screen, under a `Driver`."""
    from driver import Driver

    driver = Driver(qtbot, tmp_path)
    yield driver
    driver.window.close_file()
    driver.window.close()
    driver.window.deleteLater()


@pytest.fixture
def summarise(tmp_path, capsys):
    """Runs `cutline summary --json` on a path or on CSV text, and gives the object."""
    from cutline.cli import main

    def run(file, *options):
        if isinstance(file, str):
            (tmp_path / "scored.csv").write_text(file, encoding="utf-8")
            file = tmp_path / "scored.csv"
        status = main(["summary", str(file), "--json", *options])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return run
