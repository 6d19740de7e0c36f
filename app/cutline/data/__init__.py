"""Files to columns: `load` turns a `Source` and `Roles` into a `Dataset`."""

from cutline.data.account import Account
from cutline.data.dataset import Dataset
from cutline.data.guessing.profile import Kind
from cutline.data.loading import load
from cutline.data.previewing import Preview, preview
from cutline.data.progress import Cancelled, Progress, unwatched
from cutline.data.refusal import Answer, Question, Refusal, Unreadable
from cutline.data.roles import Roles
from cutline.data.source import Source, pasted_source

__all__ = [
    "Account",
    "Answer",
    "Cancelled",
    "Dataset",
    "Kind",
    "Preview",
    "Progress",
    "Question",
    "Refusal",
    "Roles",
    "Source",
    "Unreadable",
    "load",
    "pasted_source",
    "preview",
    "unwatched",
]
