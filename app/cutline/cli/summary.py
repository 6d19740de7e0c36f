"""cutline summary FILE"""

import json

from cutline.cli.file_options import source_and_roles
from cutline.cli.options import new_parser, snapshot_for
from cutline.data import load
from cutline.report.summary import basic_summary, summary
from cutline.report.text import text_summary


def run(arguments: list[str]) -> int:
    parser = new_parser("cutline summary", "Print the figures for a scored file.")
    parser.add_argument("file", help="the scored file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--basic", action="store_true", help="only the areas, base rate and cut")
    options = parser.parse_args(arguments)
    snapshot = snapshot_for(options, load(*source_and_roles(options), figures_only=True))
    if options.json:
        print(json.dumps((basic_summary if options.basic else summary)(snapshot), indent=2, allow_nan=False))
    else:
        print(text_summary(snapshot, basic=options.basic))
    return 0
