"""Less frequent garbage collection, which speeds up large imports because they leave little garbage.

As a script, this file runs a module as `python -m` does, with that setting.
"""

import atexit
import gc
import runpy
import sys

ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def collect_rarely() -> None:
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS, 20, 20)
    # Python would otherwise search all objects for garbage, several times, while it exits.
    atexit.register(gc.freeze)


if __name__ == "__main__":
    collect_rarely()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
