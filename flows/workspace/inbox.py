# OLD module -> c45core.workspace.inbox
from c45core.workspace.inbox import list_inbox as arrivals  # noqa: F401
from c45core.workspace.inbox import list_rejections as refusals  # noqa: F401
