"""Why the churn rate moved: one month against those before it."""
