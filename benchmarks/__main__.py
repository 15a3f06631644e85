"""Run every benchmark: python -m benchmarks [FOLDER]

FOLDER holds telco.csv, mlc.csv, cell2cell.csv.zip, the two prepaid files and hillstrom.csv.gz.
Without it, synthetic data stands in.
"""

import importlib.util
import subprocess
import sys

folder = sys.argv[1:2]
benchmarks = {
    "training": [],
    "ranking": folder,
    "blend": folder,
    "uplift": folder,
    "campaigns": [],
    "load": [],
    "events": [],
    "commands": folder,
    "monthly": [],
}
if importlib.util.find_spec("pyspark"):
    benchmarks["spark"] = []
for name, arguments in benchmarks.items():
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)
