"""Which database servers a run may connect to if it was started through Prefect.

Such a run has the passwords of `churn serve`, but takes its parameters from whoever started it. Drivers
also find passwords by themselves, as in PGPASSWORD, so the rule holds even if no variable of ours is set.
"""

import os
import re
from collections.abc import Mapping
from typing import Any

from c45core.data.databases import DatabaseSource, check_url
from c45core.errors import InputError
from c45core.workspace.folder import Workspace

PLAIN_NAME = re.compile(r"[\w.$@-]*")


def require_allowed_databases(parameters: Mapping[str, Any]) -> None:
    ws = Workspace.locate(parameters.get("workspace"))
    # The served workspace decides, since a run can name a workspace that somebody else has written.
    served = Workspace.locate(os.environ.get("CHURN_WORKSPACE") or ws.root)
    allowed = {_server(url) for url in (*_configured_urls(served), *served.settings.schedule.databases)}
    given = [value.url for value in parameters.values() if isinstance(value, DatabaseSource)]
    for url in (*given, *_configured_urls(ws)):
        if check_url(url).get_backend_name() != "sqlite" and _server(url) not in allowed:
            raise InputError("server_database_not_allowed", url=url.partition("?")[0], file=served.churn_yml)


def _configured_urls(ws: Workspace) -> list[str]:
    return [database.url for database in (ws.settings.source, ws.settings.deliver) if database]


def _server(text: str) -> tuple[object, ...]:
    """Return all that can decide where a connection goes. An option such as ?host= can, too."""
    url = check_url(text)
    # Some drivers paste these two into a connection string, where "x;Server=y" names another server.
    odd_names = [name for name in (url.username, url.database) if not PLAIN_NAME.fullmatch(name or "")]
    options = sorted(url.normalized_query.items())
    return url.get_backend_name(), (url.host or "").lower(), url.port, *options, *odd_names
