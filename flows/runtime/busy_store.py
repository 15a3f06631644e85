"""Middleware that answers a request again when Prefect's SQLite store was busy.

The server's own services write to the store too. When a request collides with one of them, the server
answers 503, and Prefect's client then waits two seconds for a lock that lasts some milliseconds.
"""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

BUSY = 503
# After these pauses, the client's own slower retries take over.
PAUSE_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4)


class RetryWhileBusy:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received: list[Message] = []
        for pause in PAUSE_SECONDS:
            if await self._answer(scope, receive, send, received, drops_busy=True):
                return
            await asyncio.sleep(pause)
        await self._answer(scope, receive, send, received, drops_busy=False)

    async def _answer(
        self, scope: Scope, receive: Receive, send: Send, received: list[Message], *, drops_busy: bool
    ) -> bool:
        """Run the request once, and return whether its answer was sent. `received` keeps its body."""
        earlier, is_dropped = [*received], False

        async def receive_again() -> Message:
            if earlier:
                return earlier.pop(0)
            if (message := await receive())["type"] == "http.request":
                received.append(message)
            return message

        async def send_unless_busy(message: Message) -> None:
            nonlocal is_dropped
            is_dropped |= drops_busy and message.get("status") == BUSY
            if not is_dropped:
                await send(message)

        try:
            await self._app(dict(scope), receive_again, send_unless_busy)
        except Exception:
            if not is_dropped:  # Starlette raises an error again after it has answered with it.
                raise
        return not is_dropped
