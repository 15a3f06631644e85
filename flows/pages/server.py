"""The web server of the analyst's pages, which runs as a thread of `churn serve`."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from c45core.errors import InputError
from c45core.report.formatting import Formatter
from c45core.wording import Language, say, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.list_filters import UnknownColumnError
from c45core.workspace.locks import BusyError
from c45core.workspace.servers import LOOPBACK, user_and_password
from flows.display.console import tell
from flows.display.errors import redacted
from flows.pages import list_views, month_views, subscriber_views
from flows.pages.request import NextRun, NotFoundError, PageRequest, render
from flows.runtime.guard import LoginRequired, SameOriginOnly

View = Callable[[PageRequest], Response]

VIEWS: dict[str, View] = {
    "/": month_views.months,
    "/month": month_views.month,
    "/report": month_views.report,
    "/download": month_views.download,
    "/list": list_views.target_list,
    "/control": partial(list_views.target_list, is_control=True),
    "/part": list_views.download_part,
    "/search": subscriber_views.search,
    "/subscriber": subscriber_views.subscriber,
}
STOP_SECONDS = 2
PRIVACY_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
}


class PrivacyHeaders(BaseHTTPMiddleware):
    """Keeps the pages out of caches, frames and other sites' logs."""

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await call_next(request)
        response.headers.update(PRIVACY_HEADERS)
        return response


@contextmanager
def serving_pages(root: Path, port: int, next_run: NextRun, credential: str) -> Iterator[str]:
    """Serve on `port`, or on any other if that is taken. Yields the address."""
    routes = [Route(path, _endpoint(root, view, next_run)) for path, view in VIEWS.items()]
    routes.append(Route("/{address:path}", _endpoint(root, _unknown_address, next_run)))
    user, password = user_and_password(credential)
    # It is in both languages, since not even the workspace's settings are read before the login.
    login_page = render("locked", "en", languages=[Formatter("en"), Formatter("zh")])
    app = PrivacyHeaders(SameOriginOnly(LoginRequired(Starlette(routes=routes), user, password, login_page)))
    # A URL may contain a subscriber's id or a filter's value, so uvicorn must log nothing.
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        log_level="critical",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    with _listener(port) as listener:
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join(2 * STOP_SECONDS)


def _unknown_address(request: PageRequest) -> Response:
    raise NotFoundError("pages_unknown_address")


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        tell(tr("pages_port_taken", port=port))
        return socket.create_server((LOOPBACK, 0))


def _endpoint(root: Path, view: View, next_run: NextRun) -> Callable[[Request], Response]:
    """Wrap a view so that any failure is shown as a page."""

    def respond(request: Request) -> Response:
        ws = Workspace(root)
        language: Language = "en"
        try:
            language = ws.settings.language
            return view(PageRequest(ws, request.query_params, next_run))
        except BusyError:
            status, text = 503, say(language, "pages_busy")
        except NotFoundError as error:
            status, text = 404, say(language, error.args[0])
        except UnknownColumnError as error:
            status, text = 400, error.message.worded(language)
        except InputError as error:
            status, text = 409, error.message.worded(language)
        except Exception as error:
            tell(say(language, "pages_failure_logged", path=request.scope["path"], error=redacted(error)))
            status, text = 500, say(language, "pages_failed")
        return HTMLResponse(render("notice", language, text=text, is_busy=status == 503), status)

    return respond
