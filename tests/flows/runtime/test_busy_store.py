"""A request that finds the store locked is answered once it is free, with no retry by the client."""

import asyncio
import sqlite3
from contextlib import closing

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from flows.runtime.busy_store import PAUSE_SECONDS, RetryWhileBusy


def post(store, failures):
    """Post to a server that answers a locked store as Prefect's does. Another writer outlasts some tries."""
    tries = []

    async def insert(request):
        tries.append(await request.body())
        if len(tries) > failures:
            writer.commit()
        with closing(sqlite3.connect(store, timeout=0)) as connection, connection:
            connection.execute("insert into runs values (?)", [tries[-1]])
        return PlainTextResponse("stored", 201)

    app = Starlette(
        routes=[Route("/", insert, methods=["POST"])],
        exception_handlers={Exception: lambda *_: PlainTextResponse("busy", 503)},
    )

    async def ask():
        transport = httpx.ASGITransport(RetryWhileBusy(app), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return await client.post("/", content=b"monthly")

    with closing(sqlite3.connect(store)) as writer:
        writer.execute("create table runs (name)")
        writer.execute("begin immediate")
        response = asyncio.run(ask())
        return response, tries, writer.execute("select name from runs").fetchall()


@pytest.mark.parametrize("failures", [0, 2])
def test_the_request_is_stored_once_with_its_whole_body(tmp_path, failures):
    response, tries, stored = post(tmp_path / "store.db", failures)
    assert (response.status_code, response.text) == (201, "stored")
    assert tries == [b"monthly"] * (failures + 1)
    assert stored == [(b"monthly",)]


def test_a_store_that_stays_locked_is_left_to_the_client(tmp_path):
    response, tries, stored = post(tmp_path / "store.db", failures=100)
    assert (response.status_code, response.text, stored) == (503, "busy", [])
    assert len(tries) == len(PAUSE_SECONDS) + 1
