"""Headless Chromium, driven over its DevTools pipe."""

import json
import os
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from itertools import count

from tests.needs import require

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def chromium_command(profile):
    chromium = shutil.which("chromium")
    require(chromium, "needs Chromium")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return [chromium, *FLAGS, *as_root, f"--user-data-dir={profile}"]


class Tab:
    def __init__(self, process):
        self._process, self._ids, self._session = process, count(1), {}
        self._has_loaded = False
        self._logins = {}
        self.prompts = []  # the origins for which the browser has asked for a password
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        self.call("Page.enable")

    def call(self, method, **params):
        sent = self._send(method, **params)
        while (answer := self._next()).get("id") != sent:
            pass
        return answer["result"]

    def value(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def follow(self, script):
        """Run a script that leads to another page, and wait for that page."""
        self.value("0")  # by now, what an earlier page had to say has arrived
        self._has_loaded = False
        self.value(script)
        while not self._has_loaded:
            self._next()

    def open(self, url):
        self.follow(f"location = {json.dumps(url)}")

    def resize(self, width):
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False
        )

    def log_in(self, origin, credential):
        """From now on, answer the browser's password prompt for `origin`. None cancels it."""
        self._logins[origin] = credential
        self.call("Fetch.enable", handleAuthRequests=True)

    def screenshot(self, path):
        path.write_bytes(b64decode(self.call("Page.captureScreenshot")["data"]))

    def _send(self, method, **params):
        message = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        return message["id"]

    def _answer_prompt(self, request, origin):
        self.prompts.append(origin)
        answer = {"response": "CancelAuth"}
        if credential := self._logins.get(origin):
            user, _, password = credential.partition(":")
            answer = {"response": "ProvideCredentials", "username": user, "password": password}
        self._send("Fetch.continueWithAuth", requestId=request, authChallengeResponse=answer)

    def _next(self):
        data = bytearray()
        while (byte := self._process.stdout.read(1)) != b"\0":
            assert byte, "Chromium has ended"
            data += byte
        message = json.loads(data)
        event, params = message.get("method"), message.get("params")
        self._has_loaded |= event == "Page.loadEventFired"
        if event == "Fetch.requestPaused":
            self._send("Fetch.continueRequest", requestId=params["requestId"])
        elif event == "Fetch.authRequired":
            self._answer_prompt(params["requestId"], params["authChallenge"]["origin"])
        return message


@contextmanager
def open_tab(profile):
    # Chromium reads from descriptor 3 and writes to 4. The timeout ends a test that would wait for ever.
    piped = ["sh", "-c", 'exec timeout 180 "$@" --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1', "sh"]
    command = [*piped, *chromium_command(profile)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
