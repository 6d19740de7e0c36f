"""Each simulated sample is what its seeded script writes."""

import subprocess
import sys
from pathlib import Path

import pytest

from cutline_resources import FOLDER


@pytest.mark.parametrize(
    "script", sorted((Path(__file__).parents[1] / "resources").glob("simulate_*.py")), ids=lambda p: p.stem
)
def test_the_script_writes_the_sample(script, tmp_path):
    subprocess.run([sys.executable, script, tmp_path / "sample.csv"], check=True)
    shipped = FOLDER / "samples" / f"{script.stem.replace('simulate_', 'simulated-')}.csv"
    assert (tmp_path / "sample.csv").read_text().splitlines() == shipped.read_text().splitlines()
