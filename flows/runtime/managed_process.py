"""Child processes that cannot outlive their parent, even if it is killed outright.

This file also runs as a script, which supervises the child. The script reads a pipe from the parent, which
the system closes however the parent ends. It then stops the child and every process that the child started.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO


class ManagedProcess:
    """A running command. When it is stopped, it has `grace` seconds to end before it is killed."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        grace: float,
        environment: Mapping[str, str],
        output: IO[bytes] | None = None,
        folder: Path | None = None,
    ) -> None:
        self._supervisor = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(grace), *command],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            env={**os.environ, **environment},
            cwd=folder,
            start_new_session=True,
        )

    @property
    def has_ended(self) -> bool:
        return self._supervisor.poll() is not None

    def stop(self) -> None:
        assert self._supervisor.stdin is not None
        self._supervisor.stdin.close()
        self._supervisor.wait()


def _supervise(grace: float, command: Sequence[str]) -> None:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def stop_after_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        if grace:
            child.terminate()
            with suppress(subprocess.TimeoutExpired):
                child.wait(grace)
        child.kill()

    threading.Thread(target=stop_after_parent, daemon=True).start()
    child.wait()
    if sys.platform != "win32":
        # This process leads its own group, which holds only what the child left behind.
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _supervise(float(sys.argv[1]), sys.argv[2:])
