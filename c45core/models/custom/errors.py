"""How a failure of the user's code is reported."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from threading import RLock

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

    Once the code has been given data, an exception's text may quote it, so only the terminal shows that text.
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
            raise CustomModelError(key, name=name, error=text.rstrip(".")) from error
        raise CustomModelError(
            key, name=name, error=kind, quotation=Message("text", {"text": text})
        ) from error
