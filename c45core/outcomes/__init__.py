"""Outcomes: which subscribers left after each month."""
