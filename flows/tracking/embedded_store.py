# OLD module -> open_tracker(ws).store.prepare()
from flows.tracking.mlflow_internals import prepare_store as prepare_store
