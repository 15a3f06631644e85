# OLD module -> c45core.workspace.locks: read_session(root, interruptible=, memory_limit=)
from typing import Any

from c45core.workspace.locks import WAREHOUSE as WAREHOUSE
from c45core.workspace.locks import BusyError as BusyError
from c45core.workspace.locks import read_session


def look(root: Any, gives_way: bool = False, memory_limit: Any = None) -> Any:
    return read_session(root, interruptible=gives_way, memory_limit=memory_limit)
