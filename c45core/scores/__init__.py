"""A month's scores: stored, explained, written to a file, and evaluated once the outcomes arrive."""
