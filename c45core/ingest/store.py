# OLD module -> c45core.ingest.snapshot_tables
from c45core.ingest.snapshot_tables import rounded_id_error as rounded_id_error
