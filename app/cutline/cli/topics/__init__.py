"""The options of each topic: one module each, with `add_options(parser)` and `apply(options, snapshot) -> Snapshot`."""

import pkgutil
from importlib import import_module
from types import ModuleType


def option_modules() -> list[ModuleType]:
    return [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
