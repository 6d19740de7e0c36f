"""Times the packaged Linux program from launch to a painted start screen. Build it first; needs Xvfb."""

import argparse
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "packaging"))
from display import running, virtual_display
from freezing import bundle_folder

TARGET_SECONDS = 1.5
SCREEN_BYTES = 1366 * 768 * 4
SHADES_OF_TEXT = 32  # an empty screen or a blank window has only a few


def seconds_to_paint(program: Path) -> float:
    with TemporaryDirectory() as folder, virtual_display("-fbdir", folder) as display:
        screen = np.memmap(Path(folder, "Xvfb_screen0"), np.uint8, "r")[-SCREEN_BYTES:]
        started = time.perf_counter()
        with running(program, env=display.environment | {"XDG_CONFIG_HOME": folder}) as process:
            while np.count_nonzero(np.bincount(screen[::52])) < SHADES_OF_TEXT:
                if process.poll() is not None:
                    sys.exit(f"{program} ended without painting.")
                time.sleep(0.01)
            return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=bundle_folder("linux") / "cutline")
    parser.add_argument("--runs", type=int, default=7)
    arguments = parser.parse_args()
    times = [seconds_to_paint(arguments.program) for _ in range(arguments.runs)]
    median = statistics.median(times)
    print(f"Start screen: median {median:.2f} s, range {min(times):.2f}-{max(times):.2f} s; target {TARGET_SECONDS} s")
    sys.exit(median > TARGET_SECONDS)


if __name__ == "__main__":
    main()
