import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from c45core.errors import InputError
from tests.flows.runtime.serving import configure


class Refusing(BaseHTTPRequestHandler):
    def do_POST(self):
        self.send_error(403)


@pytest.mark.slow
def test_a_notification_that_is_refused_is_reported(trained, capsys):
    # Like Slack's and Teams' blocks it sends through Apprise, but to any address.
    from prefect.blocks.notifications import MattermostWebhook

    from flows.score import score

    configure(trained, notify="mattermost-webhook/refusing")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server, trained.as_program():
        threading.Thread(target=server.serve_forever, daemon=True).start()
        MattermostWebhook(hostname="127.0.0.1", port=server.server_port, token="a" * 32).save("refusing")
        with pytest.raises(InputError, match="1999-01"):
            score("1999-01")
        server.shutdown()
    assert "refusing was not sent (NotificationError)" in capsys.readouterr().err
