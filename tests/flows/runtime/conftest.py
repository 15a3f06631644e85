import shutil

import pytest

from flows.runtime.processes import free_port, start_prefect
from tests.commands import Churn
from tests.extracts import DESCRIPTION, write_extract


@pytest.fixture(scope="package")
def prefect_server(tmp_path_factory):
    """One real server for the tests that are not about starting it. Its `log` lies beside its store."""
    server = start_prefect(tmp_path_factory.mktemp("prefect"), free_port(), temporary=True)
    yield server
    server.process.stop()


@pytest.fixture(scope="package")
def january(tmp_path_factory, prefect_server):
    """A workspace that has run one labelled month, with the next two beside it. Tests leave it as it is."""
    folder = tmp_path_factory.mktemp("january")
    write_extract(folder / "2026-01.csv", seed=1)
    write_extract(folder / "2026-02.csv", seed=2)
    write_extract(folder / "2026-03.csv", seed=3, labelled=False)
    churn = Churn(folder / "workspace", PREFECT_API_URL=f"{prefect_server.url}/api")
    churn("run", "2026-01.csv", *DESCRIPTION)
    return churn


@pytest.fixture(scope="package")
def copy_of_january(january, tmp_path_factory):
    def copy():
        folder = tmp_path_factory.mktemp("copy")
        shutil.copytree(january.workspace.parent, folder, dirs_exist_ok=True)
        return Churn(folder / "workspace", **january.variables)

    return copy


@pytest.fixture
def churn(copy_of_january):
    return copy_of_january()
