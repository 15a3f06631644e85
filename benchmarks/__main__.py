"""Run the benchmarks: python -m benchmarks [FOLDER] [--large]

FOLDER holds telco.csv, mlc.csv, cell2cell.csv.zip, the two prepaid files and hillstrom.csv.gz.
Without it, synthetic data stands in.
"""

import argparse
import subprocess
import sys
import time

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?")
parser.add_argument("--large", action="store_true", help="run the long ones instead, and Spark last")
given = parser.parse_args()
folder = [given.folder] if given.folder else []
usual = [
    ["monthly"],
    ["year"],
    ["commands", *folder],
    ["load"],
    ["pages"],
    ["training", "usual", "ranking", "exact-100k", "wide", "small"],
    ["ranking", *folder],
    ["blend", *folder],
    ["uplift", *folder, "--seeds", "2"],
    ["campaigns", "--seeds", "1"],
]
large = [
    ["monthly", "10000000"],
    ["training", "large", "scoring", "scoring-big-tree", "exact-1m"],
    ["events"],
    ["subscriptions"],
    ["lifetime"],
    ["uplift"],
    ["campaigns"],
    ["erase"],
    ["retention", "5000", "12"],
    ["spark"],
    ["spark_month"],
]
start = time.monotonic()
for name, *arguments in large if given.large else usual:
    print(f"\n## {name}, from minute {(time.monotonic() - start) / 60:.1f}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
print(f"\nAll took {(time.monotonic() - start) / 60:.1f} minutes.")
