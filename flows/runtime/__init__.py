"""What flows run on: Prefect, the servers' processes, and Spark."""
