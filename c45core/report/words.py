# OLD module -> c45core.report.formatting
from c45core.report.formatting import Formatter as Words  # noqa: F401
from c45core.report.formatting import count as count
from c45core.report.formatting import percent as percent
