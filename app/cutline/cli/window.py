"""cutline [FILE]"""

from functools import partial

from cutline import __version__
from cutline.cli.file_options import source_and_roles
from cutline.cli.options import new_parser, snapshot_for
from cutline_resources import HIRING_SAMPLE

OTHER_COMMANDS = """other commands, each with its own --help:
  cutline summary FILE   print the figures
  cutline audit FILE     draw a random audit of the cases with no outcome
  cutline self-check     check this installation"""


def run(arguments: list[str]) -> int:
    parser = new_parser("cutline", "Open the window, on a scored file if one is given.", OTHER_COMMANDS)
    parser.add_argument("file", nargs="?", help="the scored file")
    parser.add_argument("--sample", action="store_true", help="open the simulated hiring sample")
    parser.add_argument("--version", action="version", version=f"Cutline {__version__}")
    options = parser.parse_args(arguments)
    if options.sample:
        options.file = str(HIRING_SAMPLE)

    from cutline.ui.application import running_window  # only now, so that --help needs no Qt

    with running_window() as window:
        if options.file:
            window.open_directly(*source_and_roles(options), partial(snapshot_for, options))
    return 0
