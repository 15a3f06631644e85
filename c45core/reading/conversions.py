# OLD module -> c45core.reading.options
from c45core.reading.options import convert_query as convert_query
