"""The checks in front of every server that the product starts: the host name, the origin and the login.

The login is HTTP basic authentication. A browser sends that only to the port which asked for it, whereas it
sends a cookie to every port of 127.0.0.1, including those of other people's servers.
"""

import os
import re
import secrets
from abc import ABC, abstractmethod
from base64 import b64decode
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from flows.runtime import prefect_internals
from flows.runtime.busy_store import RetryWhileBusy

# Any port is allowed, for tunnels. Another host name is a site that resolves to loopback.
LOCAL_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::[0-9]{1,5})?", re.IGNORECASE)
LOGIN_NEEDED = "Log in with the workspace's credential. The output of churn serve says where it is."


class Guard(ABC):
    """ASGI middleware that passes a request on to `app`, unless `refusal` returns a response."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    @abstractmethod
    def refusal(self, path: str, headers: Headers) -> Response | None: ...

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self.refusal(scope["path"], Headers(scope=scope))
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)


class SameOriginOnly(Guard):
    """Refuses requests made by another site, because the browser would add the user's login to them."""

    def refusal(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not LOCAL_HOST.fullmatch(host):
            return PlainTextResponse("This server answers only as 127.0.0.1 or localhost.", 400)
        own_origin = f"http://{host}".lower()
        # Images, scripts and frames are requested with no Origin. A link that the user follows is allowed.
        is_embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and headers.get("sec-fetch-dest") != "document"
        )
        if is_embedded or headers.get("origin", own_origin).lower() != own_origin:
            return PlainTextResponse("This server refuses requests that come from another site.", 403)
        return None


class LoginRequired(Guard):
    def __init__(
        self,
        app: ASGIApp,
        user: str,
        password: str,
        page: str = LOGIN_NEEDED,
        open_paths: Collection[str] = (),
    ) -> None:
        super().__init__(app)
        self._expected, self._page, self._open_paths = f"{user}:{password}".encode(), page, open_paths

    def refusal(self, path: str, headers: Headers) -> Response | None:
        if path in self._open_paths or secrets.compare_digest(_login(headers), self._expected):
            return None
        return HTMLResponse(self._page, 401, {"WWW-Authenticate": 'Basic realm="c45churn"'})


def prefect_app(ephemeral: bool = False) -> ASGIApp:
    """Return Prefect's guarded application. Uvicorn calls this and the next two in the server's process."""
    # Prefect checks the login itself, because its UI and its WebSockets send it in their own ways.
    return SameOriginOnly(RetryWhileBusy(prefect_internals.create_server_app(ephemeral=ephemeral)))


def temporary_prefect_app() -> ASGIApp:
    return prefect_app(ephemeral=True)


def mlflow_app() -> ASGIApp:
    from flows.tracking.mlflow_internals import create_server_app  # Prefect's server should not wait for it.

    names = ("BACKEND_STORE_URI", "REGISTRY_STORE_URI", "DEFAULT_ARTIFACT_ROOT")
    app = create_server_app(*(os.environ[f"MLFLOW_{name}"] for name in names))
    # The login is removed from the environment, so that the server cannot send it on as a client.
    user, password = os.environ.pop("MLFLOW_TRACKING_USERNAME"), os.environ.pop("MLFLOW_TRACKING_PASSWORD")
    return SameOriginOnly(LoginRequired(app, user, password, open_paths=["/health"]))


def _login(headers: Headers) -> bytes:
    """Return the request's user:password, or nothing."""
    scheme, _, encoded = headers.get("authorization", "").partition(" ")
    try:
        return b64decode(encoded) if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
