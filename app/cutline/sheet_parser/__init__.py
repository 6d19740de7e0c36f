"""The child process that turns a workbook's sheets into CSV text, so that it can be ended, or die, alone.

It stands outside `cutline.data`, whose imports would take longer than most workbooks do.
Requests and replies are pickles on standard input and output, and any reply can be an exception.

    The path, first    For each sheet's name, whether it is visible
    A sheet's name     The first piece of its text with the share done, or None if there is none
    None               The next piece, likewise
"""

COMMAND = "parse-workbook"
"""The argument that makes the program this child."""

LINE_BREAK_IN_CELL = "\v"
"""Stands for a line break in the text, where each row must stay on one line."""
