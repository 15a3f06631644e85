# OLD module -> c45core.reading.folders
from c45core.reading.folders import is_extract as is_extract
