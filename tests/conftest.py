"""Fixtures that many folders share. Each server is started, and each workspace made, once in a process."""

import shutil

import pytest
import sqlalchemy as sa

from c45core.data.databases import PASSWORD_VARIABLE
from c45core.warehouse.connection import open_warehouse
from tests.extracts import DESCRIPTION, write_extract
from tests.in_process import Churn, SharedPrefect
from tests.loading import Loader
from tests.mariadb import find_server, running_mariadb
from tests.needs import require
from tests.postgres import find_programs, running_postgres
from tests.stored_months import Store
from tests.workspace.awkward import build_workspace

EXPENSIVE = ["spark_is_installed", "serving", "undisturbed", "demo"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Send the tests that share an expensive fixture to one worker, and start with the longest groups."""
    groups = {item: _group(item) for item in items}
    for item, group in groups.items():
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(
        key=lambda item: EXPENSIVE.index(groups[item]) if groups[item] in EXPENSIVE else len(EXPENSIVE)
    )


def _group(item):
    return next((name for name in EXPENSIVE if name in item.fixturenames), item.path.stem)


@pytest.fixture
def db():
    with open_warehouse(":memory:") as db:
        yield db


@pytest.fixture
def loader(db, tmp_path):
    return Loader(db, tmp_path)


@pytest.fixture
def store(db, tmp_path):
    return Store(db, tmp_path)


@pytest.fixture(scope="session")
def awkward_original(tmp_path_factory):
    return build_workspace(tmp_path_factory.mktemp("awkward"))


@pytest.fixture
def awkward(awkward_original, tmp_path):
    """A workspace of three months, with markup and Chinese in its ids, names and values."""
    return shutil.copytree(awkward_original, tmp_path / "churn-workspace")


@pytest.fixture(scope="session")
def postgres_url():
    """A SQLAlchemy URL, with its password."""
    programs = find_programs()
    require(programs, "needs PostgreSQL's server programs (initdb, pg_ctl)")
    with running_postgres(programs) as url:
        yield url


@pytest.fixture
def postgres(postgres_url, monkeypatch):
    """The server's URL without its password, which is in the environment."""
    return _with_password_in_environment(postgres_url, monkeypatch)


@pytest.fixture(scope="session")
def mariadb_url():
    """A SQLAlchemy URL, with its password."""
    program = find_server()
    require(program, "needs MariaDB's server (mariadbd)")
    with running_mariadb(program) as url:
        yield url


@pytest.fixture
def mariadb(mariadb_url, monkeypatch):
    """The server's URL without its password, which is in the environment."""
    return _with_password_in_environment(mariadb_url, monkeypatch)


def _with_password_in_environment(address, monkeypatch):
    url = sa.make_url(address)
    monkeypatch.setenv(PASSWORD_VARIABLE, url.password)
    return url._replace(password=None).render_as_string()


@pytest.fixture(scope="session")
def shared_prefect(tmp_path_factory):
    yield (shared := SharedPrefect(tmp_path_factory.mktemp("prefect")))
    shared.stop()


@pytest.fixture(scope="session")
def prefect_server(shared_prefect):
    """Its `log` lies beside its store."""
    return shared_prefect.server


@pytest.fixture(scope="session")
def prefect_url(prefect_server):
    return f"{prefect_server.url}/api"


@pytest.fixture
def churn(tmp_path, shared_prefect):
    """An empty folder."""
    return Churn(tmp_path, shared_prefect)


@pytest.fixture(scope="session")
def first_run(tmp_path_factory, shared_prefect):
    """A folder in which history.csv was run, and what that printed. Tests only read it."""
    churn = Churn(tmp_path_factory.mktemp("first-run"), shared_prefect)
    write_extract(churn.folder / "history.csv", rows=3000)
    write_extract(churn.folder / "current.csv", rows=2000, seed=1, labelled=False)
    return churn, churn("run", "history.csv", *DESCRIPTION, "--out", "scores.csv")


@pytest.fixture
def trained(first_run, tmp_path):
    """A copy of that folder."""
    return first_run[0].copy_to(tmp_path)


@pytest.fixture(scope="session")
def january(tmp_path_factory, shared_prefect):
    """A folder that has run one labelled month, with the next two beside it. Tests only read it."""
    churn = Churn(tmp_path_factory.mktemp("january"), shared_prefect)
    write_extract(churn.folder / "2026-01.csv", seed=1)
    write_extract(churn.folder / "2026-02.csv", seed=2)
    write_extract(churn.folder / "2026-03.csv", seed=3, labelled=False)
    churn("run", "2026-01.csv", *DESCRIPTION)
    return churn


@pytest.fixture
def after_january(january, tmp_path):
    """A copy of that folder."""
    return january.copy_to(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory, prefect_url):
    """A folder in which the demo ran, and what that printed. Tests only read it."""
    churn = Churn(tmp_path_factory.mktemp("demo"), prefect_url)
    return churn, churn("demo")
