"""MLflow: the store, the registry and the runs. Start from `tracker.open_tracker`."""
