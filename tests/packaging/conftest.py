import sys
from pathlib import Path

# The build scripts are top-level modules: a package named "packaging" would hide the library of that name.
sys.path.insert(0, str(Path(__file__).parents[2] / "packaging"))
