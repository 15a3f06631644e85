"""The report's link to the month's list, which exists only where the pages serve the report.

A link in the file itself would be dead on another computer, while the pages are not running, and in
MLflow's sandboxed frame. So the file says in words how to reach the list.
"""

import re

LIST_ADDRESS = re.compile(r'<span data-link="([^"]*)" data-label="([^"]*)">.*?</span>', re.DOTALL)


def with_list_link(report: str) -> str:
    """Replace the directions to the list with a link to it. Both attributes are already escaped."""
    return LIST_ADDRESS.sub(r'<a href="\1">\2</a>', report)
