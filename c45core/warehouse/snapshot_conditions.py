# OLD module -> c45core.warehouse.named_columns
from c45core.warehouse.named_columns import SnapshotCondition as SnapshotCondition
