"""Run the benchmarks and print their tables: python -m benchmarks [PART...]."""

import argparse
import os
import platform
from importlib import import_module

from .report import show

os.environ["TQDM_DISABLE"] = "1"
PARTS = ["browser", "commands", "functions", "large", "lite", "models", "reading", "sizes"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for part in parts:
    show(import_module(f"benchmarks.{part}").tables())
