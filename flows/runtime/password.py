"""The optional password of the workspace's own Prefect server. It is only ever in the environment."""

import os
from base64 import b64encode
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from c45core.errors import InputError
from flows.tracking.reachable import ANSWER_SECONDS

# Prefect's own names: its server asks for the first, and its client sends the second.
ASKED, SENT = "PREFECT_SERVER_API_AUTH_STRING", "PREFECT_API_AUTH_STRING"


def send_own_password() -> None:
    """Call it before Prefect is imported, and only where the server is the workspace's own."""
    if not (password := os.environ.get(ASKED)):
        os.environ.pop(ASKED, None)  # Prefect would take an empty one for a password.
    elif password.isascii():
        os.environ[SENT] = password
    else:
        raise InputError(f"Prefect takes only ASCII in {ASKED}. Write it as user:password.")


def require_admission(served_url: str) -> None:
    """Say what is lacking, where Prefect's client would fail with a bare 401."""
    credentials = b64encode(os.environ.get(SENT, "").encode()).decode()
    request = Request(f"{served_url}/admin/version", headers={"Authorization": f"Basic {credentials}"})
    with suppress(OSError):  # Any other trouble is for Prefect's client, which tries again.
        try:
            urlopen(request, timeout=ANSWER_SECONDS).close()
        except HTTPError as error:
            if error.code == 401:
                raise InputError(
                    f"The Prefect server of `churn serve` asks for its password. Set {ASKED} as it is there."
                ) from None
