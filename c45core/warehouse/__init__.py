"""What is stored: the DuckDB file and its migrations, the column contract, snapshots, logs and contacts."""
