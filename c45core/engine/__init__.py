"""The database interface, the query templates, and its two implementations: DuckDB and Spark."""
