"""A month's scores: on record, with reasons, as a file, and judged once the outcomes arrive."""
