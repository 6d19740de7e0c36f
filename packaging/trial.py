"""What the trials of both platforms share."""

import json
import math
import shutil
import sys
from pathlib import Path

from project import DIST, NOTICES, RESOURCES, VERSION, say, write

AWKWARD_FOLDER = "Équipe d'évaluation"
SCORED_FILE = "résultats été.csv"
SAMPLE_TITLE = "simulated-hiring"
EARLIER_VERSION = "0.0.1"
OBSOLETE_FILE = "obsolete/library.txt"


def confirm(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    say(f"Passed: {claim}")


def released(pattern: str) -> Path:
    files = list(DIST.glob(f"*[-_]{VERSION}[-_]{pattern}"))
    return files[0] if files else sys.exit(f"dist/ holds no {pattern} of this version. Run packaging/build.py first.")


def earlier_bundle(folder: Path, program: str) -> Path:
    """Stands in for an earlier release: it holds a file that this one does not."""
    bundle = folder / "earlier" / "Cutline"
    for name in (NOTICES, OBSOLETE_FILE):
        write(bundle / name, EARLIER_VERSION)
    shutil.copy("/bin/true", bundle / program)
    return bundle


def put_scored_file(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(RESOURCES / "samples" / "eight-rows.csv", folder / SCORED_FILE)


def confirm_summary(output: str) -> None:
    average_precision = json.loads(output)["scores"][0]["average_precision"]
    confirm(math.isclose(average_precision, 0.45), "a file under a path with spaces and accents gives the known answer")
