"""The options of each topic: one module each, with `add_options(parser)` and `apply(options, snapshot) -> Settings`."""

from cutline.cli.topics import choose, classes, groups, outcomes, over_time, purpose, why

OPTION_MODULES = purpose, why, groups, over_time, outcomes, classes, choose
