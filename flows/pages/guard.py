"""Who is served: a browser on this machine or at the end of a tunnel, which has the token."""

import re
import secrets
from urllib.parse import quote, urlencode

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp

from flows.pages.rendering import render_locked

# Any port, since a tunnel may have another. A foreign name is a site that has pointed itself at loopback.
LOCAL_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::([0-9]{1,5}))?", re.IGNORECASE)
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
}


class Guard(BaseHTTPMiddleware):
    def __init__(self, app: ASGIApp, token: str) -> None:
        super().__init__(app)
        self._token = token

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = self._stopped(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _stopped(self, request: Request) -> Response | None:
        host = LOCAL_HOST.fullmatch(request.headers.get("host", ""))
        if host is None:
            return PlainTextResponse("These pages answer only as 127.0.0.1 or localhost.", 400)
        # A browser shares cookies among ports, and each port may be another workspace.
        cookie = f"churn-token-{host[1] or 80}"
        others = [(key, value) for key, value in request.query_params.multi_items() if key != "token"]
        if self._is_token(request.query_params.get("token")):
            # The token leaves the address bar, from which links are copied.
            path = "/" + quote(request.scope["path"].lstrip("/"))
            response = RedirectResponse(f"{path}?{urlencode(others)}".removesuffix("?"), 303)
            # Under "strict", the link in a report would arrive without it.
            response.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return response
        if self._is_token(request.cookies.get(cookie)):
            return None
        return HTMLResponse(render_locked(others), 403)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").strip().encode(), self._token.encode())
