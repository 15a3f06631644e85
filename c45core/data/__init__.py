"""The warehouse and what is loaded into it: the column contract, snapshots and contacts."""
