"""What users stored with a release. Never rebuild the archive of a released format.

Each `format-N.tar.xz` holds a workspace after three months of the demo's synthetic subscribers, and the
extracts of the third and fourth. `python -m tests.released` makes that of a format that is not yet released.
"""

import shutil
from pathlib import Path

# The three estimators as the release of format 2 pickled them, with synthetic rows and their predictions.
PICKLED_ESTIMATORS = Path(__file__).with_name("estimators-2.pickle.xz")


def unpack(version, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{version}.tar.xz"), folder)
    return folder / "churn-workspace"
