# OLD module -> c45core.ingest.cluster_table
from c45core.ingest.cluster_table import load_cluster_events as load_cluster_events
