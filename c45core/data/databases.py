"""Where programs import this parameter of the flows from."""

from c45core.reading.database_source import DatabaseSource

__all__ = ["DatabaseSource"]
