"""The errors that users can mend themselves."""

import os
from typing import Any

from c45core.wording import Message

VERBOSE_VARIABLE = "CHURN_VERBOSE"


def is_verbose() -> bool:
    return os.environ.get(VERBOSE_VARIABLE, "0") not in ("", "0")


class UserError(Exception):
    """An error with a sentence in each language, which says what happened, why it matters and what to do.

    Raise it with the sentence's key and its values, or with a whole message. The values are never a cell or
    an id. Those go in `quotation`, which the terminal shows, but which never reaches Prefect or a log.
    """

    def __init__(self, key: str | Message, /, quotation: Message | str | None = None, **values: Any) -> None:
        self.message = Message(key, values, "error") if isinstance(key, str) else key
        self.quotation = quotation
        super().__init__(self.message)
        if quotation:
            self.add_note(str(quotation))


class InputError(UserError, ValueError):
    """Bad input or usage. The message names the file, the place and the remedy."""


class DatabaseOutage(InputError):
    """Another database was busy or out of reach, so the same may work a little later."""


class SettingsError(InputError):
    """The fault is in the settings, so the file that was being loaded is not rejected."""


class ServiceError(UserError, RuntimeError):
    """A server that is needed does not answer."""
