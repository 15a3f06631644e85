# OLD module -> c45core.warehouse.named_columns.ValueColumn
from c45core.warehouse.named_columns import ValueColumn

Worth = ValueColumn
