"""The errors that users can mend themselves."""


class InputError(ValueError):
    """Bad input or usage. The message names the file, the place and the remedy."""


class QuotingError(InputError):
    """The message may be logged. What quotes a cell or an id is a note, which only the terminal shows."""

    def __init__(self, message: str, quotation: str | None = None) -> None:
        super().__init__(message)
        if quotation:
            self.add_note(quotation)


class DatabaseOutage(QuotingError):
    """Another database was busy or out of reach, so the same may work a little later."""


class SettingsError(InputError):
    """The settings need mending, and not the file that was being taken."""
