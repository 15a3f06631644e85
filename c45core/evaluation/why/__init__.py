"""Explain why the churn rate moved, by comparing one month with the months before it."""
