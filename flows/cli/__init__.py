"""The `churn` command."""

from flows.cli.entry import main

__all__ = ["main"]
