"""What we rely on in Prefect still holds. A failure here after an upgrade means that Prefect changed."""

import asyncio
import logging
import shutil

import pytest

from flows.runtime.prefect_internals import (
    MEMO_FILE,
    STORE_FILE,
    TASK_COMPLETED,
    delete_store,
    is_interrupted,
)
from tests.flows.runtime.serving import ask

pytestmark = pytest.mark.slow


def test_the_temporary_application_answers(prefect_server):
    assert ask(f"{prefect_server.url}/api/health") is True


def test_deleting_the_store_deletes_all_that_prefect_wrote(prefect_server, tmp_path):
    from prefect.settings import Settings

    assert Settings(home=tmp_path).server.memo_store_path.name == MEMO_FILE
    home = shutil.copytree(prefect_server.log.parent, tmp_path / "home")
    assert (home / STORE_FILE).exists()
    delete_store(home)
    assert not [file.name for file in home.iterdir() if "db" in file.name or file.suffix == ".toml"]


def test_ctrl_c_is_told_apart_from_other_crashes(prefect_server):
    from prefect.states import exception_to_crashed_state

    states = [asyncio.run(exception_to_crashed_state(error)) for error in (KeyboardInterrupt(), SystemExit())]
    assert list(map(is_interrupted, states)) == [True, False]


def test_a_successful_task_logs_the_line_that_we_filter(churn, caplog):
    from prefect import task

    logger = logging.getLogger("prefect.task_runs")
    logger.addHandler(caplog.handler)
    try:
        with churn.as_program():
            task(lambda: None, name="nothing")()
    finally:
        logger.removeHandler(caplog.handler)
    assert TASK_COMPLETED in caplog.messages
