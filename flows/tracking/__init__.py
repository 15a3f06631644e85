"""MLflow: the store, the registry and the runs."""
