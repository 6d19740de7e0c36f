from pathlib import Path

import notices
import numpy
import pytest
from components import Component, components_of
from PySide6 import QtCore

import cutline


@pytest.mark.parametrize(
    ("licence", "gpl_only"),
    [
        ("MIT", False),
        ("LGPL-3.0-only", False),
        ("LGPL-3.0-only OR GPL-2.0-only OR GPL-3.0-only", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("BSD-3-Clause AND (GPL-2.0-only OR MIT)", False),
        ("GPL-3.0-only", True),
        ("AGPL-3.0-or-later", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("MIT AND GPL-2.0-only", True),
        ("GPL-2.0-only AND (MIT OR Apache-2.0)", True),
        ("GNU General Public License v2 (GPLv2)", True),
    ],
)
def test_a_licence_is_gpl_only_when_it_offers_no_other_choice(licence, gpl_only):
    assert notices.is_gpl_only(licence) == gpl_only


@pytest.mark.parametrize(
    "name",
    [
        "libreadline.so.8",
        "PySide6/Qt/lib/libQt6Lottie.so.6",
        "PySide6/Qt/lib/libQt6WaylandCompositor.so.6",
        "PySide6/Qt6QuickTimeline.dll",
        "PySide6/QtCharts.pyd",
        "PySide6/Qt/lib/QtGraphs.framework/Versions/A/QtGraphs",
        "PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll",
    ],
)
def test_a_gpl_only_library_stops_the_build(name, tmp_path):
    with pytest.raises(SystemExit, match=Path(name).name):
        notices.write_notices([(name, QtCore.__file__, "BINARY")], [], tmp_path / "licences")


def test_a_file_of_unknown_origin_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match=r"stray\.dll has no known licence"):
        notices.write_notices([("stray.dll", "/elsewhere/stray.dll", "BINARY")], [], tmp_path / "licences")


def test_a_gpl_only_package_is_objected_to():
    assert list(notices.objections([], [Component("plots 1.0", "GPL-3.0-only")])) == [
        "plots 1.0 is GPL-only (GPL-3.0-only)."
    ]


def test_notices_cover_what_is_bundled_and_nothing_else(tmp_path):
    binaries = [("PySide6/QtCore.abi3.so", QtCore.__file__, "EXTENSION")]
    modules = [(module.__name__, module.__file__, "PYMODULE") for module in (numpy, cutline)]
    written = notices.write_notices(binaries, modules, tmp_path / "licences")

    assert {path.stem for path in written} == {f"numpy {numpy.__version__}", f"PySide6_Essentials {QtCore.__version__}"}
    text = notices.as_one_text(written)
    assert "NumPy Developers" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text


def test_the_standard_library_is_credited_to_python():
    import json

    (python,) = components_of([Path(json.__file__)])
    assert python.title.lower().startswith("python 3.")
    assert any("PYTHON SOFTWARE FOUNDATION" in path.read_text(encoding="utf-8") for path in python.texts)
