# OLD module -> c45core.ingest.key_columns
from c45core.ingest.key_columns import MAX_LABEL_SPELLINGS as MAX_LABEL_SPELLINGS
from c45core.ingest.key_columns import label_cells as label_cells
from c45core.ingest.key_columns import require_flagged_columns as require_flagged_columns
