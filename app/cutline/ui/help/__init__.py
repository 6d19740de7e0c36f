"""Help that needs no network: the glossary and the tour."""

from cutline.ui.help.glossary import GlossaryDialog
from cutline.ui.help.tour import start_tour, tour_was_seen

__all__ = ["GlossaryDialog", "start_tour", "tour_was_seen"]
