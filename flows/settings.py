"""Where programs import the types of the flows' parameters from."""

from flows.workspace.settings import Engine, Models, ReadingFlags

__all__ = ["Engine", "Models", "ReadingFlags"]
