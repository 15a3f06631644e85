"""Sending a month's targets or scores to a table of another database."""
