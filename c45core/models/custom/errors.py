"""How a failure of the user's code is reported."""

import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from threading import RLock
from traceback import walk_tb

from c45core.errors import SettingsError
from c45core.wording import Message

# Batches are scored in several threads, but an estimator need not be safe for that.
_one_at_a_time = RLock()
# These are about names in the code. Other errors may quote a file that the user's module reads.
CODE_ERRORS = (ImportError, SyntaxError, NameError, AttributeError, TypeError)


class CustomModelError(SettingsError):
    """A custom model cannot be imported, trained, stored, loaded or used."""


@contextmanager
def running_user_code(name: str, key: str, *, has_data: bool = True) -> Iterator[None]:
    """Turn any exception into the error `key`, and keep what the code prints out of a command's JSON.

    Once the code has been given data, an exception's text may quote it, so that text is only a quotation.
    """
    try:
        with _one_at_a_time, redirect_stdout(sys.stderr):
            yield
    except CustomModelError:
        raise
    except (Exception, SystemExit) as error:
        kind = type(error).__name__
        text = f"{kind}: {error}".strip()
        if not has_data and isinstance(error, CODE_ERRORS):
            raise CustomModelError(key, name=name, error=_with_place(text.rstrip("."), error)) from error
        raise CustomModelError(
            key, name=name, error=_with_place(kind, error), quotation=Message("text", {"text": text})
        ) from error


def _with_place(text: str, error: BaseException) -> Message | str:
    """Add the last line of the user's own code that the error passed through, if there is one."""
    for frame, line in reversed([*walk_tb(error.__traceback__)]):
        if _is_users_file(file := Path(frame.f_code.co_filename)):
            return Message("custom_error_place", {"error": text, "file": file.name, "line": line})
    return text


def _is_users_file(file: Path) -> bool:
    """A stored model may name a workspace that has moved, so the user's files are found by exclusion."""
    libraries = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[2])
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return file.suffix == ".py" and not is_installed and not any(map(file.is_relative_to, libraries))
