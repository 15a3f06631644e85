# OLD module -> c45core.reading.connections
from c45core.reading.connections import resolve_table as resolve_table
