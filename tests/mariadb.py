"""A throwaway MariaDB server on loopback, with defaults as awkward as those of real servers."""

import os
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.postgres import free_port

START_SECONDS = 120
AWKWARD_DEFAULTS = [
    "--character-set-server=latin1",
    "--default-storage-engine=MyISAM",
    "--innodb-force-primary-key",
    "--sql-mode=",  # It cuts and replaces text without an error.
]


def find_server():
    """Debian keeps the server off the PATH of ordinary users."""
    return shutil.which("mariadbd") or shutil.which("mariadbd", path="/usr/sbin")


@contextmanager
def running_mariadb(program):
    # MariaDB refuses to run as root, and pytest's own folders are closed to other users.
    user = "nobody" if os.geteuid() == 0 else None
    password, port = secrets.token_hex(12), free_port()
    with tempfile.TemporaryDirectory(prefix="mariadb-") as name:
        folder = Path(name)
        (folder / "start.sql").write_text(
            "create database crm;\n"
            f"create user churn@'127.0.0.1' identified by '{password}';\n"
            "grant all on *.* to churn@'127.0.0.1';\n"
        )
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "start.sql", user)
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        install = ["mariadb-install-db", *common, "--skip-test-db"]
        subprocess.run(install, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)
        command = [
            program,
            *common,
            *AWKWARD_DEFAULTS,
            "--bind-address=127.0.0.1",
            f"--port={port}",
            "--skip-name-resolve",
            f"--socket={folder}/socket",
            f"--init-file={folder}/start.sql",
        ]
        log = folder / "log"
        with (
            log.open("w") as stream,
            subprocess.Popen(command, cwd=folder, user=user, stderr=stream) as server,
        ):
            try:
                _wait_until_ready(server, log)
                yield f"mysql+pymysql://churn:{password}@127.0.0.1:{port}/crm"
            finally:
                server.kill()


def _wait_until_ready(server, log):
    deadline = time.monotonic() + START_SECONDS
    while "ready for connections" not in log.read_text():
        assert server.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)
