"""The errors that users can mend themselves."""

from typing import Self


class InputError(ValueError):
    """Bad input or usage. The message names the file, the place and the remedy."""


class QuotingError(InputError):
    """An error that quotes a cell or an id. The quotation is a note, which is shown but never logged."""

    def __init__(self, message: str, quotation: str | None = None) -> None:
        super().__init__(message)
        if quotation:
            self.add_note(quotation)


class DatabaseOutage(QuotingError):
    """Another database was busy or out of reach, so the same may work a little later."""


class SettingsError(InputError):
    """The fault is in the settings, so the file that was being loaded is not rejected."""


class ServiceError(RuntimeError):
    """A server that is needed does not answer."""

    @classmethod
    def like(cls, error: Exception) -> Self:
        copy = cls(str(error))
        for note in getattr(error, "__notes__", []):
            copy.add_note(note)
        return copy
