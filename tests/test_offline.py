"""Cutline opens no network connection. The self-check reads every format and draws the window, so it is the tour."""

import re
import shutil
import subprocess
import sys

import pytest

from cutline_resources import HIRING_SAMPLE

COMMANDS = [["self-check"], ["summary", str(HIRING_SAMPLE), "--json"]]
AUDITED = """
import sys
events = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
{program}
print("network use:", events + [name for name in sys.modules if name == "PySide6.QtNetwork"])
"""
UNCONNECTED_SOCKET = "import socket; socket.socket().close()"
needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def cutline(arguments):
    return f"from cutline.cli import main; assert main({arguments!r}) == 0"


def output_of(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300).stdout


def python_network_use(program):
    return output_of(sys.executable, "-c", AUDITED.format(program=program)).rpartition("network use:")[2].strip()


def internet_system_calls(program, trace):
    """Sees what compiled libraries do too."""
    output_of("strace", "-f", "--seccomp-bpf", "-e", "trace=network", "-o", trace, sys.executable, "-c", program)
    return re.findall(r".*AF_INET.*", trace.read_text())


@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_python_opens_no_socket(arguments):
    assert python_network_use(cutline(arguments)) == "[]"


@needs_strace
@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_no_library_opens_an_internet_socket(arguments, tmp_path):
    assert internet_system_calls(cutline(arguments), tmp_path / "trace") == []


def test_the_audit_hook_would_notice():
    assert "socket" in python_network_use(UNCONNECTED_SOCKET)


@needs_strace
def test_strace_would_notice(tmp_path):
    assert internet_system_calls(UNCONNECTED_SOCKET, tmp_path / "trace")
