"""Runs a module as `python -m` does, with less garbage collection: large imports leave little to collect."""

import gc
import runpy
import sys

ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def collect_rarely() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, 20, 20)


if __name__ == "__main__":
    collect_rarely()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
